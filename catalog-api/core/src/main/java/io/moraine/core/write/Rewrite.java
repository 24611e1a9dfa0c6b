package io.moraine.core.write;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Fence;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import java.util.ArrayList;
import java.util.List;

/**
 * New commits on top of any commit, which no branch sees until one is moved to the last of them.
 * For one thread.
 */
public final class Rewrite {
  private final VersionStore store;
  private final Revisions revisions;
  private final Ref branch;
  private final Clearance clearance;
  private final Fence.State fence;
  private final List<Draft> unstored = new ArrayList<>();
  private Commit tip;

  Rewrite(
      VersionStore store,
      Revisions revisions,
      Ref branch,
      Commit start,
      Clearance clearance,
      Fence.State fence) {
    this.fence = fence;
    this.clearance = clearance;
    this.store = store;
    this.revisions = revisions;
    this.branch = branch;
    this.tip = start;
  }

  /** The branch as it stood when the rewrite began. */
  public Ref branch() {
    return branch;
  }

  public Draft nextDraft() {
    Draft draft = new Draft(branch, revisions.lake(tip.id()), clearance, fence);
    unstored.add(draft);
    return draft;
  }

  public void append(Draft draft, String author) {
    if (!draft.isEmpty()) {
      // A stored commit keeps its files, also if no branch gets it. Garbage collection frees both.
      unstored.remove(draft);
      tip =
          store
              .commitDetached(
                  tip,
                  draft.toRequest(
                      WriteContext.of(branch.name().value(), Caller.named(author)), List.of()),
                  fence.guard())
              .orElseThrow(FenceRaised::new);
    }
  }

  /** Moves the branch to the last commit, unless it has moved meanwhile. */
  public Hash publish(Caller caller, String message) {
    revisions.fence().reprieve(tip.id());
    if (clearance
        .guarding(store.refs())
        .guardedBy(fence.guard().toExpectation())
        .reset(branch, tip.id(), clearance.describe(caller, message))
        .isEmpty()) {
      if (!fence.equals(revisions.fence().state())) {
        throw new FenceRaised();
      }
      throw new CatalogException(
              ErrorCode.BRANCH_MOVED,
              "%s got a new commit or policy meanwhile".formatted(branch.name()))
          .withHint("Nothing was changed. Try again when its writers have finished.");
    }
    return tip.id();
  }

  /** The drafts whose files nothing can refer to. */
  List<Draft> abandoned() {
    return unstored;
  }
}
