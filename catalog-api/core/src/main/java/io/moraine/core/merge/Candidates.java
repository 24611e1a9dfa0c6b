package io.moraine.core.merge;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Lake;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.Refs;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Finds the entries in which a source may have something new for a target: those that it changed
 * since a commit that both have. Any such commit will do, as the target has absorbed all that is in
 * it, and an older one only gives more candidates. So will the target itself, at a higher cost.
 */
final class Candidates {
  private static final int MAX_COMMITS_TO_FORK = 1000;
  private static final int MAX_MOVES_PER_MILLISECOND = 256;

  private final History history;
  private final Refs refs;
  private final Revisions revisions;

  Candidates(History history, Refs refs, Revisions revisions) {
    this.history = history;
    this.refs = refs;
    this.revisions = revisions;
  }

  /** Empty if the target has the source already. */
  Optional<Set<UUID>> of(Ref target, Lake source) {
    Lake head = revisions.head(target);
    // The fork does not tell whether the source was merged since. One change that is new does.
    // Where the fork has expired, a later merge base may still be there.
    return forkOf(source.commit(), target, head.commit())
        .filter(fork -> !revisions.fence().isExpired(fork.id()))
        .map(fork -> changedSince(fork, head, source))
        .filter(ids -> ids.stream().anyMatch(id -> isNew(id, head, source)))
        .or(
            () -> {
              Commit base =
                  history.commits().mergeBases(target.commit(), source.commit().id()).get(0);
              return base.id().equals(source.commit().id())
                  ? Optional.empty()
                  : Optional.of(changedSince(base, head, source));
            });
  }

  /**
   * A commit behind the source at which the target's reflog shows it to have stood. The search for
   * a merge base reads all that the target has gained since, so this is tried for no more steps.
   */
  private Optional<Commit> forkOf(Commit source, Ref target, Commit head) {
    long steps = Math.min(MAX_COMMITS_TO_FORK, head.generation() - source.generation());
    for (Commit commit = source; steps-- > 0 && !commit.parents().isEmpty(); ) {
      commit = history.commits().get(commit.parents().get(0));
      if (wasHeadOf(target, commit)) {
        return Optional.of(commit);
      }
    }
    return Optional.empty();
  }

  /** Only moves of the same lineage count: a reset may have dropped what came before. */
  private boolean wasHeadOf(Ref branch, Commit commit) {
    long time = commit.timeMillis();
    return refs.lastMove(branch.name(), time).filter(move -> move.timeMillis() == time).isPresent()
        && refs.log(branch.name(), time, branch.sequence(), MAX_MOVES_PER_MILLISECOND).stream()
            .anyMatch(
                move ->
                    commit.id().equals(move.after())
                        && move.sequence() >= branch.lineage()
                        && move.sequence() <= branch.sequence());
  }

  private Set<UUID> changedSince(Commit shared, Lake target, Lake source) {
    Lake absorbed = revisions.fence().isExpired(shared.id()) ? target : revisions.lake(shared.id());
    return absorbed.changedIds(source);
  }

  private boolean isNew(UUID id, Lake target, Lake source) {
    Entry theirs = source.byId(id).orElse(null);
    Entry ours = target.byId(id).orElse(null);
    return theirs != null
        && (ours == null
            || !Unshared.between(ours.change(), theirs.change(), history).theirsHasNothing());
  }
}
