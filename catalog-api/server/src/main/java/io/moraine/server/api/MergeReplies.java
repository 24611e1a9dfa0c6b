package io.moraine.server.api;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeConflict;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.revision.Revisions;
import io.moraine.format.diff.ChangeMessage;
import io.moraine.versionstore.encoding.Hash;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** The API's replies to a merge and its kin: a result, or a 409 with every conflict. */
final class MergeReplies {
  private final Revisions revisions;

  MergeReplies(Revisions revisions) {
    this.revisions = revisions;
  }

  /** {@code attempt} completes "Cannot ...". */
  Response ofMerge(MergeOutcome outcome, String attempt) {
    return reply(outcome, Replies.word(outcome.status()), attempt);
  }

  Response ofOther(MergeOutcome outcome, String attempt) {
    String word =
        switch (outcome.status()) {
          case MERGED -> "applied";
          case ALREADY_MERGED -> "unchanged";
          default -> "applicable";
        };
    return reply(outcome, word, attempt);
  }

  private Response reply(MergeOutcome outcome, String word, String attempt) {
    List<MergedEntry> entries = outcome.steps().stream().map(this::entry).toList();
    if (outcome.status() == MergeOutcome.Status.CONFLICTED) {
      String message =
          "Cannot %s: %s"
              .formatted(attempt, ChangeMessage.count(outcome.conflicts().size(), "conflict"));
      ApiError error =
          new ApiError(
              ErrorCode.MERGE_CONFLICT.name(),
              message,
              "Nothing was changed.",
              outcome.conflicts().stream().map(this::conflict).toList(),
              entries);
      return Response.status(Response.Status.CONFLICT)
          .type(MediaType.APPLICATION_JSON_TYPE)
          .entity(error)
          .build();
    }
    MergeResult result =
        new MergeResult(
            word,
            outcome.source().toString(),
            outcome.target().toString(),
            outcome.head().toString(),
            entries,
            outcome.warnings());
    return Response.ok(result, MediaType.APPLICATION_JSON_TYPE).build();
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
    return Replies.commit(revisions.lake(id).commit());
  }
}
