package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.Audit;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.audit.Verdict;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeConflict;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.WriteContext;
import io.moraine.format.text.Phrases;
import io.moraine.versionstore.encoding.Hash;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.function.Function;

/**
 * The API's replies to a merge and its kin: a result, or a refusal with every conflict or check.
 */
@Singleton
final class MergeReplies {
  private static final int UNPROCESSABLE = 422;

  private final Revisions revisions;
  private final CheckReplies checks;

  MergeReplies(Catalog catalog, CheckReplies checks) {
    this.revisions = catalog.revisions();
    this.checks = checks;
  }

  /** {@code attempt} completes "Cannot ...". */
  Response ofMerge(MergeOutcome outcome, WriteContext context, String attempt) {
    return reply(outcome, context, Replies.word(outcome.status()), attempt);
  }

  Response ofOther(MergeOutcome outcome, WriteContext context, String attempt) {
    String word =
        switch (outcome.status()) {
          case MERGED -> "applied";
          case ALREADY_MERGED -> "unchanged";
          default -> "applicable";
        };
    return reply(outcome, context, word, attempt);
  }

  /** With nothing to merge, the target is its own preview. */
  Response ofAudit(MergeOutcome outcome, WriteContext context, String attempt) {
    if (outcome.status() == MergeOutcome.Status.CONFLICTED) {
      return conflicted(outcome, context, attempt);
    }
    Verdict verdict = outcome.verdict();
    return json(
        Response.Status.OK.getStatusCode(),
        new Audit(
            outcome.source().toString(),
            outcome.target().toString(),
            requireNonNullElse(verdict.preview(), outcome.target()).toString(),
            !verdict.refuses(),
            checks.announceAudit(outcome, context),
            entries(outcome, context),
            outcome.warnings()));
  }

  private Response reply(MergeOutcome outcome, WriteContext context, String word, String attempt) {
    Verdict verdict = outcome.verdict();
    if (outcome.status() == MergeOutcome.Status.CONFLICTED) {
      return conflicted(outcome, context, attempt);
    } else if (outcome.status() == MergeOutcome.Status.REFUSED) {
      return json(
          UNPROCESSABLE,
          new ApiError(
              ErrorCode.CHECKS_FAILED.name(),
              "Cannot %s. Checks: %s".formatted(attempt, verdict.summary()),
              "Nothing was changed. The preview shows what would have been published.",
              null,
              entries(outcome, context),
              checks.announce(outcome, context),
              String.valueOf(verdict.preview())));
    }
    List<CheckResult> results = checks.announce(outcome, context);
    return json(
        Response.Status.OK.getStatusCode(),
        new MergeResult(
            word,
            outcome.source().toString(),
            outcome.target().toString(),
            outcome.head().toString(),
            entries(outcome, context),
            outcome.warnings(),
            results.isEmpty() ? null : results));
  }

  private Response conflicted(MergeOutcome outcome, WriteContext context, String attempt) {
    Function<Hash, Commit> commits = commits(outcome, context);
    return json(
        Response.Status.CONFLICT.getStatusCode(),
        new ApiError(
            ErrorCode.MERGE_CONFLICT.name(),
            "Cannot %s: %s"
                .formatted(attempt, Phrases.count(outcome.conflicts().size(), "conflict")),
            "Nothing was changed.",
            outcome.conflicts().stream().map(conflict -> conflict(conflict, commits)).toList(),
            entries(outcome, context),
            null,
            null));
  }

  private static Response json(int status, Object body) {
    return Response.status(status).type(MediaType.APPLICATION_JSON_TYPE).entity(body).build();
  }

  private List<MergedEntry> entries(MergeOutcome outcome, WriteContext context) {
    Function<Hash, Commit> commits = commits(outcome, context);
    return outcome.steps().stream().map(step -> entry(step, commits)).toList();
  }

  private static MergedEntry entry(MergeStep step, Function<Hash, Commit> commits) {
    List<Commit> discarded =
        step.discarded().stream()
            .limit(Replies.MAX_LISTED)
            .map(change -> commits.apply(change.commit()))
            .toList();
    return new MergedEntry(
        Replies.word(step.kind()),
        step.name().toString(),
        Replies.word(step.action()),
        step.previousName().map(Name::toString).orElse(null),
        discarded,
        step.discarded().size());
  }

  private static Conflict conflict(MergeConflict conflict, Function<Hash, Commit> commits) {
    return new Conflict(
        Replies.word(conflict.kind()),
        conflict.name().toString(),
        Replies.word(conflict.rule()),
        conflict.message(),
        conflict.ours() == null ? null : commits.apply(conflict.ours()),
        conflict.theirs() == null ? null : commits.apply(conflict.theirs()),
        conflict.hint());
  }

  /** A commit of either side, which may have changed other tables too. */
  private Function<Hash, Commit> commits(MergeOutcome outcome, WriteContext context) {
    Access access = context.caller().access();
    Scope scope =
        access
            .scope(Privilege.READ, context.revision())
            .and(revisions.sights().scopeAt(access, outcome.source()));
    return id -> Replies.commit(revisions.sights().shown(scope, revisions.commit(id)));
  }
}
