package io.moraine.core.gc;

import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.graph.History;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Checks every hash in the store, and that every file of every retained commit exists. It changes
 * nothing.
 */
public final class Verifier {
  private static final int MAX_LISTED_PROBLEMS = 100;

  private final Surveys surveys;
  private final VersionStore store;

  public Verifier(Surveys surveys) {
    this.surveys = surveys;
    this.store = surveys.store;
  }

  public VerifyReport verify(JobMonitor monitor) {
    AtomicLong count = new AtomicLong();
    List<String> problems = Collections.synchronizedList(new ArrayList<>());
    Consumer<String> onProblem =
        problem -> {
          if (count.incrementAndGet() <= MAX_LISTED_PROBLEMS) {
            problems.add(problem);
          }
        };
    return surveys.run(
        monitor,
        onProblem,
        survey -> {
          long objects =
              store.checkHashes(
                  done -> monitor.advance("Checking hashes", done, JobMonitor.UNKNOWN), onProblem);
          // A record that cannot be decoded ends its own step, and the others still run.
          for (Runnable step :
              List.<Runnable>of(
                  () -> checkRefs(survey.commits(), onProblem),
                  survey.commits()::keepAll,
                  () -> checkHistory(survey, onProblem))) {
            try {
              step.run();
            } catch (CorruptRecordException e) {
              onProblem.accept(String.valueOf(e.getMessage()));
            }
          }
          survey.files().list();
          survey.files().mark(survey.commits().takeVersions(), FileSurvey.Demand.EXISTS);
          return new VerifyReport(
              objects,
              survey.commits().commitCount(),
              survey.files().markedFiles(),
              count.get(),
              List.copyOf(problems));
        });
  }

  private void checkRefs(CommitSurvey commits, Consumer<String> onProblem) {
    store
        .refs()
        .all()
        .forEach(
            ref -> {
              if (surveys.revisions.fence().isExpired(ref.commit())) {
                onProblem.accept("The head of %s is past retention".formatted(ref.name()));
              }
              commits.keep(new Holder(ref.name().value(), GcReport.Reason.HEAD), ref.commit());
            });
  }

  /**
   * All that logs and merges walk: the ancestors of retained commits, and the changes that they
   * made.
   */
  private void checkHistory(Surveys.Survey survey, Consumer<String> onProblem) {
    History history = store.history();
    Ancestors ancestors = new Ancestors(history, survey);
    history
        .allChanges()
        .filter(change -> ancestors.has(change.commit()))
        .flatMap(change -> change.parents().stream())
        .filter(parent -> history.findChange(parent).isEmpty())
        .forEach(parent -> onProblem.accept("The change record %s is missing".formatted(parent)));
  }
}
