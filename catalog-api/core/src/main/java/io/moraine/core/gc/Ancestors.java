package io.moraine.core.gc;

import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import java.util.ArrayDeque;
import java.util.Deque;

/** The surveyed commits, and all that they descend from. */
final class Ancestors {
  private final Fingerprints.View members;
  private final JobMonitor monitor;
  private long count;

  Ancestors(History history, Surveys.Survey survey) {
    members = survey.memory().newView();
    monitor = survey.monitor();
    Deque<Hash> open = new ArrayDeque<>();
    history
        .allCommits()
        .map(Commit::id)
        .filter(survey.commits()::has)
        .forEach(
            start -> {
              for (Hash id = start; id != null; id = open.poll()) {
                if (members.add(id.bytes())) {
                  monitor.advance("Reading history", ++count, JobMonitor.UNKNOWN);
                  history.commits().get(id).parents().forEach(open::push);
                }
              }
            });
  }

  boolean has(Hash commit) {
    return members.has(commit.bytes());
  }
}
