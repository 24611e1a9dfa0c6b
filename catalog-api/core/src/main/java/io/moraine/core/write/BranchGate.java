package io.moraine.core.write;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Protection;
import io.moraine.core.revision.Revision;
import io.moraine.versionstore.ref.RefName;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The one gate that every move of a ref passes, before anything of it is applied. */
public final class BranchGate {
  private final RefName defaultBranch;
  private final Limits limits;
  private final Policies policies;
  private final ConcurrentMap<RefName, Integer> writers = new ConcurrentHashMap<>();

  public BranchGate(RefName defaultBranch, Policies policies, Limits limits) {
    this.defaultBranch = defaultBranch;
    this.policies = policies;
    this.limits = limits;
  }

  /** Allows one try at a move under the current policy, or refuses it. */
  public Clearance clear(RefName ref, Move move, Caller caller) {
    if (move == Move.DELETE && ref.equals(defaultBranch)) {
      throw new CatalogException(
          ErrorCode.DEFAULT_BRANCH, "%s is the default branch".formatted(ref));
    }
    return clear(ref, move, caller, policies.current());
  }

  /** A protected name must not start at a state that could not have been merged into it. */
  public Clearance clearCreation(RefName ref, Revision from, Caller caller) {
    Policies.Version version = policies.current();
    Protection wanted = version.policy().protectionOf(ref.value());
    boolean isSound =
        from.commit().parents().isEmpty()
            || from.ref()
                .filter(start -> version.policy().protectionOf(start.name().value()).covers(wanted))
                .isPresent();
    return isSound
        ? new Clearance(version, wanted, null)
        : clear(ref, Move.CREATE, caller, version);
  }

  private static Clearance clear(RefName ref, Move move, Caller caller, Policies.Version version) {
    Protection protection = version.policy().protectionOf(ref.value());
    boolean isAllowed =
        switch (move) {
          case PUBLISH, UPKEEP -> true;
          case WRITE -> protection.allowsDirectWrites();
          case RESET, CREATE, DELETE -> !protection.isProtected();
        };
    if (!isAllowed && caller.override() == null) {
      throw refusal(ref, move);
    }
    return new Clearance(version, protection, isAllowed ? null : caller.override());
  }

  private static CatalogException refusal(RefName ref, Move move) {
    BiFunction<String, String, CatalogException> because =
        (rule, hint) ->
            new CatalogException(
                    ErrorCode.BRANCH_PROTECTED, "%s is protected: %s".formatted(ref, rule))
                .withHint(hint);
    return switch (move) {
      case RESET ->
          because.apply(
              "it cannot be reset or rebased",
              "Undo with `moraine revert` or `moraine restore`, which are checked.");
      case DELETE ->
          because.apply(
              "it cannot be deleted",
              "Change the policy first, or state a reason with --override.");
      case CREATE ->
          because.apply(
              "it can start only at the head of a branch that is as protected",
              "Start it at the catalog's first commit and merge into it, or state a reason with"
                  + " --override.");
      case WRITE, PUBLISH, UPKEEP ->
          because.apply("only merges move it", "Write on a branch of your own, and merge that.");
    };
  }

  /** Runs a move, unless too many wait for the ref already. */
  public <T> T pass(RefName ref, Supplier<T> move) {
    int waiting = writers.merge(ref, 1, Integer::sum);
    try {
      if (waiting > limits.of(Limit.BRANCH_QUEUE)) {
        throw limits
            .exceeded(Limit.BRANCH_QUEUE, "%d writers are waiting for %s".formatted(waiting, ref))
            .withCode(ErrorCode.BUSY)
            .withHint("Nothing was applied. Try again in a moment.");
      }
      return move.get();
    } finally {
      writers.computeIfPresent(ref, (name, count) -> count == 1 ? null : count - 1);
    }
  }
}
