package io.moraine.core.gc;

import io.moraine.core.revision.Fence;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.storage.Scans;
import java.util.function.Predicate;

/**
 * Frees the store's own objects: the trees of expired commits, and the commits and change records
 * that no retained commit descends from. The others stay, for logs and for merges.
 */
final class StoreSweep {
  private static final String PHASE = "Sweeping the store";

  private final VersionStore store;
  private final Fence fence;
  private final CommitSurvey retained;
  private final JobMonitor monitor;
  private final Surveys.Survey survey;
  private long visited;

  StoreSweep(Surveys.Survey survey) {
    this.store = survey.store();
    this.fence = survey.fence();
    this.retained = survey.commits();
    this.monitor = survey.monitor();
    this.survey = survey;
  }

  long count() {
    Ancestors ancestors = new Ancestors(store.history(), survey);
    return store.nodes().count(this::isUnusedNode)
        + store.history().allCommits().filter(commit -> !ancestors.has(commit.id())).count()
        + store.history().allChanges().filter(change -> !ancestors.has(change.commit())).count();
  }

  /** Returns the number of objects deleted. */
  long delete() {
    long deleted = 0;
    if (store.nodes().mark(this::isUnusedNode) > 0) {
      retained.keepAll();
      deleted += store.nodes().deleteMarked(this::isUnusedNode);
    }
    // An expired commit gets no new child, so one that is out of reach now stays so.
    History history = store.history();
    Ancestors ancestors = new Ancestors(history, survey);
    Predicate<Hash> isLost =
        commit -> {
          advance();
          return !ancestors.has(commit) && fence.isExpired(commit);
        };
    deleted +=
        Scans.inBatches(
            history
                .allChanges()
                .filter(change -> isLost.test(change.commit()))
                .map(ChangeRecord::id),
            changes -> {
              history.deleteChanges(changes);
              fence.forgetVersions(changes);
            });
    return deleted
        + Scans.inBatches(
            history.allCommits().map(Commit::id).filter(isLost), history::deleteCommits);
  }

  private boolean isUnusedNode(Hash node) {
    advance();
    return !retained.hasNode(node);
  }

  private void advance() {
    monitor.advance(PHASE, ++visited, JobMonitor.UNKNOWN);
  }
}
