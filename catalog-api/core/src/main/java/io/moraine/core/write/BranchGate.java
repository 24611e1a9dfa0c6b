package io.moraine.core.write;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/** The one gate that every move of a ref passes, before anything of it is applied. */
public final class BranchGate {
  private final RefName defaultBranch;
  private final Limits limits;
  private final ConcurrentMap<RefName, Integer> writers = new ConcurrentHashMap<>();

  public BranchGate(RefName defaultBranch, Limits limits) {
    this.defaultBranch = defaultBranch;
    this.limits = limits;
  }

  /** Runs a move, or refuses it untouched. */
  public <T> T pass(RefName ref, RefMove.Operation operation, Supplier<T> move) {
    if (operation == RefMove.Operation.DELETE && ref.equals(defaultBranch)) {
      throw new CatalogException(
          ErrorCode.DEFAULT_BRANCH, "%s is the default branch".formatted(ref));
    }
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
