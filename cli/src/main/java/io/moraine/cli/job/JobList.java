package io.moraine.cli.job;

import io.moraine.cli.command.Choices;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.PageRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose jobs, and the list of those. */
final class JobList {
  private static final int DEFAULT_COUNT = 20;
  private static final int MAX_PAGE = 1000;
  private static final int MAX_OUTCOME_CHARS = 60;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "gc, compact, expire, verify or expire-branches.")
  @Nullable String kind;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "queued, running, succeeded, failed, cancelled or interrupted.")
  @Nullable String state;

  @Option(
      names = {"-n", "--max-count"},
      paramLabel = "COUNT",
      description = "Show at most this many. Default: " + DEFAULT_COUNT + ".")
  int count = DEFAULT_COUNT;

  void print(Context context) {
    if (count < 0) {
      throw Failure.usage("-n cannot be negative", "Give the number of jobs to show.");
    }
    JobState wanted = state == null ? null : Choices.oneOf("state", state, JobState.values());
    int pageSize = Math.max(1, Math.min(count, MAX_PAGE));
    List<Job> jobs =
        MoraineClient.<Job>all(
                page ->
                    context
                        .client()
                        .jobs()
                        .list(kind, wanted, new PageRequest(pageSize, page.pageToken())))
            .limit(count)
            .toList();
    context.output().result(jobs, () -> print(jobs, context.output()));
  }

  private static void print(List<Job> jobs, Output output) {
    if (jobs.isEmpty()) {
      output.note("There are no jobs to show.");
      return;
    }
    Grid grid =
        new Grid().alignRight(0).header("ID", "JOB", "STATE", "SUBMITTED", "BY", "TOOK", "");
    for (Job job : jobs) {
      grid.row(
          job.id(),
          JobView.title(job),
          JobView.state(job),
          Style.FAINT.of(Words.time(job.submittedAt())),
          job.scheduled() ? "(schedule)" : job.author(),
          JobView.took(job),
          Words.shortened(remark(job), MAX_OUTCOME_CHARS));
    }
    output.lines(grid.lines());
  }

  private static String remark(Job job) {
    if (job.error() != null) {
      return Words.subject(job.error().message());
    }
    return job.progress() == null ? "" : JobView.progress(job.progress());
  }
}
