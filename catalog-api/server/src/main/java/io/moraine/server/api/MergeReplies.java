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
import io.moraine.core.audit.Verdict;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeConflict;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.WriteContext;
import io.moraine.format.diff.ChangeMessage;
import io.moraine.versionstore.encoding.Hash;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;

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
      return conflicted(outcome, attempt);
    }
    Verdict verdict = outcome.verdict();
    return json(
        Response.Status.OK.getStatusCode(),
        new Audit(
            outcome.source().toString(),
            outcome.target().toString(),
            requireNonNullElse(verdict.preview(), outcome.target()).toString(),
            !verdict.refuses(),
            checks.announce(outcome, context, "audited"),
            entries(outcome),
            outcome.warnings()));
  }

  private Response reply(MergeOutcome outcome, WriteContext context, String word, String attempt) {
    Verdict verdict = outcome.verdict();
    if (outcome.status() == MergeOutcome.Status.CONFLICTED) {
      return conflicted(outcome, attempt);
    } else if (outcome.status() == MergeOutcome.Status.REFUSED) {
      return json(
          UNPROCESSABLE,
          new ApiError(
              ErrorCode.CHECKS_FAILED.name(),
              "Cannot %s. Checks: %s".formatted(attempt, verdict.summary()),
              "Nothing was changed. The preview shows what would have been published.",
              null,
              entries(outcome),
              checks.announce(outcome, context, "refused"),
              String.valueOf(verdict.preview())));
    }
    List<CheckResult> results =
        checks.announce(outcome, context, verdict.isOverridden() ? "overridden" : "published");
    return json(
        Response.Status.OK.getStatusCode(),
        new MergeResult(
            word,
            outcome.source().toString(),
            outcome.target().toString(),
            outcome.head().toString(),
            entries(outcome),
            outcome.warnings(),
            results.isEmpty() ? null : results));
  }

  private Response conflicted(MergeOutcome outcome, String attempt) {
    return json(
        Response.Status.CONFLICT.getStatusCode(),
        new ApiError(
            ErrorCode.MERGE_CONFLICT.name(),
            "Cannot %s: %s"
                .formatted(attempt, ChangeMessage.count(outcome.conflicts().size(), "conflict")),
            "Nothing was changed.",
            outcome.conflicts().stream().map(this::conflict).toList(),
            entries(outcome),
            null,
            null));
  }

  private static Response json(int status, Object body) {
    return Response.status(status).type(MediaType.APPLICATION_JSON_TYPE).entity(body).build();
  }

  private List<MergedEntry> entries(MergeOutcome outcome) {
    return outcome.steps().stream().map(this::entry).toList();
  }

  private MergedEntry entry(MergeStep step) {
    List<Commit> discarded =
        step.discarded().stream()
            .limit(Replies.MAX_LISTED)
            .map(change -> commit(change.commit()))
            .toList();
    return new MergedEntry(
        Replies.word(step.kind()),
        step.name().toString(),
        Replies.word(step.action()),
        step.previousName().map(Name::toString).orElse(null),
        discarded,
        step.discarded().size());
  }

  private Conflict conflict(MergeConflict conflict) {
    return new Conflict(
        Replies.word(conflict.kind()),
        conflict.name().toString(),
        Replies.word(conflict.rule()),
        conflict.message(),
        conflict.ours() == null ? null : commit(conflict.ours()),
        conflict.theirs() == null ? null : commit(conflict.theirs()),
        conflict.hint());
  }

  private Commit commit(Hash id) {
    return Replies.commit(revisions.commit(id));
  }
}
