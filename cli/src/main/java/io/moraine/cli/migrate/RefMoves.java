package io.moraine.cli.migrate;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.ResetRequest;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings the refs here to the commits that stand for Nessie's heads. */
final class RefMoves {
  private final Context context;
  private final MoraineClient client;
  private final ImportedHistory history;
  private final Map<String, Ref> existing;
  private final String target;

  /** A branch or tag of Nessie, and the name that it has here. */
  record Head(String nessieName, String name, RefType type, String id) {}

  /**
   * What becomes of one.
   *
   * @param action {@code created}, {@code moved}, {@code merged}, {@code unchanged}, or {@code
   *     held} if a merge was refused
   * @param commit absent in a dry run
   * @param heldOn the branch that has what could not be merged
   */
  record Outcome(
      RefType type,
      String name,
      String nessieName,
      String action,
      @Nullable String commit,
      @Nullable String heldOn,
      @Nullable ApiError problem) {}

  RefMoves(Context context, ImportedHistory history, Collection<Ref> refs, String target) {
    this.context = context;
    this.client = context.client();
    this.history = history;
    this.existing = refs.stream().collect(Collectors.toMap(Ref::name, ref -> ref));
    this.target = target;
  }

  /** Why a head other than the default branch cannot have its name, if that is so. */
  Optional<ApiError> obstacleTo(Head head) {
    Ref ref = existing.get(head.name());
    String hint = "Give Nessie's refs other names with --prefix.";
    if (ref == null) {
      return whyInvalid(head.name());
    } else if (head.name().equals(target) || ref.type() != head.type() || !cameFromNessie(ref)) {
      return Optional.of(
          ApiError.of("REF_EXISTS", "Another branch or tag has that name here", hint));
    } else if (ref.type() == RefType.TAG && !history.standsFor(ref.commit(), head.id())) {
      return Optional.of(
          ApiError.of(
              "REF_EXISTS",
              "It has moved in Nessie, and an import moves no tag",
              "Delete the tag here to get the new one."));
    } else if (ref.type() == RefType.TAG && history.lacksTables(ref.commit())) {
      return Optional.of(
          ApiError.of(
              "REF_EXISTS",
              "It lacks tables that were skipped, and an import moves no tag",
              "Delete the tag here to try them again."));
    }
    return Optional.empty();
  }

  /** Why a head that an earlier run has imported cannot be brought to its ref, if that is so. */
  Optional<ApiError> whyTooLate(Head head) {
    Ref ref = existing.get(head.name());
    return !history.has(head.id()) || (ref != null && contains(ref, head))
        ? Optional.empty()
        : history.whyUnusable(head.id());
  }

  private Optional<ApiError> whyInvalid(String name) {
    try {
      client.ref(name);
      return Optional.empty();
    } catch (MoraineException e) {
      if (e.code().equals("INVALID_REQUEST")) {
        return Optional.of(e.error());
      } else if (e.code().equals("REF_NOT_FOUND")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private boolean cameFromNessie(Ref ref) {
    for (ReflogEntry move :
        MoraineClient.<ReflogEntry>all(page -> client.reflog(ref.name(), page)).toList()) {
      String commit = move.after();
      boolean isCreation = move.operation().equals("create");
      if (commit != null && (isCreation || move.operation().equals("reset"))) {
        // After a rebase, only the reflog leads to what an import put there.
        history.recall(commit, ref);
      }
      if (isCreation) {
        return history.isImported(commit);
      }
    }
    return false;
  }

  /** What {@link #move} would do, if no merge is refused. */
  Outcome rehearse(Head head, Predicate<String> isToBeMade) {
    Ref ref = existing.get(head.name());
    boolean isThere =
        ref != null
            && (ref.type() == RefType.TAG || (!isToBeMade.test(head.id()) && contains(ref, head)));
    return outcome(
        head,
        ref == null ? "created" : isThere ? "unchanged" : followsNessie(ref) ? "moved" : "merged",
        null);
  }

  private boolean contains(Ref ref, Head head) {
    return followsNessie(ref)
        ? ref.commit().equals(history.commitOf(head.id()))
        : history.isIn(ref, head.id());
  }

  /** A branch that has nothing of its own is put wherever Nessie's is, also after a reset there. */
  private boolean followsNessie(Ref ref) {
    return !ref.name().equals(target) && history.isImported(ref.commit());
  }

  Outcome move(Head head, String message) {
    String commit = history.commitOf(head.id());
    Ref ref = existing.get(head.name());
    if (ref == null) {
      Ref made =
          head.type() == RefType.TAG
              ? client.createTag(head.name(), commit)
              : client.createBranch(head.name(), commit);
      return outcome(head, "created", made.commit());
    } else if (ref.type() == RefType.TAG || contains(ref, head)) {
      return outcome(head, "unchanged", ref.commit());
    }
    try {
      if (followsNessie(ref) && client.policies().protection(ref.name()).directWrites()) {
        client.reset(ResetRequest.of(ref.name(), commit).withExpected(ref.commit()));
        return outcome(head, "moved", commit);
      }
      return outcome(
          head,
          "merged",
          client.merge(MergeRequest.of(commit, ref.name()).withMessage(message)).commit());
    } catch (MoraineException e) {
      if (!e.code().equals("MERGE_CONFLICT") && !e.code().equals(Failure.CHECKS_FAILED)) {
        throw e;
      }
      String held = "import/" + Words.shortId(commit);
      if (context.findRef(held).isEmpty()) {
        client.createBranch(held, commit);
      }
      return new Outcome(
          head.type(), head.name(), head.nessieName(), "held", ref.commit(), held, e.error());
    }
  }

  private static Outcome outcome(Head head, String action, @Nullable String commit) {
    return new Outcome(head.type(), head.name(), head.nessieName(), action, commit, null, null);
  }
}
