package io.moraine.core.gc;

import static java.util.Objects.requireNonNull;

import io.moraine.core.revision.Fence;
import io.moraine.core.revision.Origins;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Finds the commits that must stay readable. It may pass one on twice, and may pass on one that has
 * expired.
 */
final class Roots {
  private static final Comparator<Commit> CHILDREN_FIRST =
      Comparator.comparingLong(Commit::generation).thenComparing(Commit::id).reversed();

  private final VersionStore store;
  private final Fence fence;
  private final Fingerprints memory;
  private final Retention retention;
  private final long nowMillis;

  /**
   * A branch, or a deleted one that can be brought back, with its best merge base with the default
   * branch.
   *
   * @param activeSinceMillis a table that it changed since is one that it may well write again
   */
  record Line(String name, Hash head, Hash base, long activeSinceMillis) {}

  Roots(VersionStore store, Fence fence, Fingerprints memory, Retention retention, long nowMillis) {
    this.store = store;
    this.fence = fence;
    this.memory = memory;
    this.retention = retention;
    this.nowMillis = nowMillis;
  }

  /**
   * Passes on the default branch's commits first, and returns the lines with that branch as the
   * first.
   */
  List<Line> forEach(BiConsumer<Holder, Hash> keep) {
    Ref main = store.refs().find(store.identity().defaultBranch()).orElseThrow();
    Trunk trunk = new Trunk(commit(main.commit()));
    List<Line> lines = new ArrayList<>();
    Stream.concat(Stream.of(main), store.refs().all())
        .distinct()
        .forEach(
            ref -> {
              keep.accept(new Holder(ref.name().value(), GcReport.Reason.HEAD), ref.commit());
              keepPast(ref.name(), GcReport.Reason.HISTORY, keep);
              if (ref.kind() == Ref.Kind.BRANCH) {
                lines.add(
                    new Line(
                        ref.name().value(),
                        ref.commit(),
                        trunk.baseOf(ref.commit()),
                        cutoffOf(ref.name().value())));
              }
            });
    // In this order, a ref that is deleted meanwhile is still found.
    store
        .refs()
        .everDeleted()
        .forEach(
            name -> {
              keepPast(name, GcReport.Reason.DELETED, keep);
              recentMoves(name)
                  .limit(1)
                  .filter(move -> move.after() == null && move.kind() == Ref.Kind.BRANCH)
                  .map(move -> requireNonNull(move.before()))
                  .filter(head -> !fence.isExpired(head))
                  .forEach(
                      head ->
                          lines.add(
                              new Line(name.value(), head, trunk.baseOf(head), Long.MAX_VALUE)));
            });
    lines.forEach(line -> keep.accept(new Holder(line.name, GcReport.Reason.UNMERGED), line.base));
    store.history().allCommits().forEach(commit -> keepIfSpecial(commit, keep));
    return lines;
  }

  private void keepPast(RefName name, GcReport.Reason reason, BiConsumer<Holder, Hash> keep) {
    Holder holder = new Holder(name.value(), reason);
    recentMoves(name)
        .forEach(
            move -> {
              Stream.of(move.after(), move.before())
                  .filter(Objects::nonNull)
                  .forEach(commit -> keep.accept(holder, commit));
              if (move.operation() == RefMove.Operation.RESET) {
                keepRebased(requireNonNull(move.after()), holder, keep);
              }
            });
  }

  private Stream<RefMove> recentMoves(RefName name) {
    long cutoff = cutoffOf(name.value());
    return store.refs().moves(name).takeWhile(move -> move.timeMillis() > cutoff);
  }

  /** A rebase makes many commits, and the reflog has only the last. */
  private void keepRebased(Hash tip, Holder holder, BiConsumer<Holder, Hash> keep) {
    Hash id = tip;
    while (!fence.isExpired(id)
        && commit(id).info().properties().containsKey(Origins.PICKED_FROM)
        && commit(id).timeMillis() > cutoffOf(holder.ref())) {
      id = commit(id).parents().get(0);
      keep.accept(holder, id);
    }
  }

  /**
   * The first commit holds nothing, and is where a protected branch can start. A preview is on no
   * ref.
   */
  private void keepIfSpecial(Commit commit, BiConsumer<Holder, Hash> keep) {
    String target = commit.info().properties().get(Origins.PREVIEW_FOR);
    if (commit.parents().isEmpty()) {
      keep.accept(Holder.NONE, commit.id());
    } else if (target != null && commit.timeMillis() > cutoffOf(target)) {
      keep.accept(new Holder(target, GcReport.Reason.PREVIEW), commit.id());
    }
  }

  private long cutoffOf(String ref) {
    Duration span = retention.of(ref);
    // A commit's time can be ahead of the clock.
    return span.isZero() ? Long.MAX_VALUE : GcOptions.before(nowMillis, span);
  }

  private Commit commit(Hash id) {
    return store.history().commits().get(id);
  }

  /**
   * The default branch's history, read once for all branches and only as far back as the oldest
   * needs.
   */
  private final class Trunk {
    private final Fingerprints.View members = memory.newView();
    private final Queue<Commit> unread = new PriorityQueue<>(CHILDREN_FIRST);

    Trunk(Commit head) {
      members.add(head.id().bytes());
      unread.add(head);
    }

    Hash baseOf(Hash head) {
      NavigableSet<Commit> open = new TreeSet<>(CHILDREN_FIRST);
      Commit next = commit(head);
      while (!contains(next)) {
        next.parents().forEach(parent -> open.add(commit(parent)));
        next = requireNonNull(open.pollFirst());
      }
      return next.id();
    }

    private boolean contains(Commit wanted) {
      while (!unread.isEmpty() && unread.element().generation() > wanted.generation()) {
        unread.remove().parents().stream()
            .filter(parent -> members.add(parent.bytes()))
            .forEach(parent -> unread.add(commit(parent)));
      }
      return members.has(wanted.id().bytes());
    }
  }
}
