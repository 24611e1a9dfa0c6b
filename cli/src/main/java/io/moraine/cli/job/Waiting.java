package io.moraine.cli.job;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;

/** Follows a job, with its progress on a terminal. */
final class Waiting {
  private Waiting() {}

  /** Prints what the job did, and fails unless it succeeded. */
  static void toTheEnd(Context context, Job started) {
    Output output = context.output();
    started.warnings().forEach(output::warning);
    Job job = await(context, started);
    output.result(job, () -> output.lines(ResultView.lines(job)));
    job.warnings().stream().skip(started.warnings().size()).forEach(output::warning);
    if (job.state() == JobState.SUCCEEDED) {
      return;
    }
    ApiError error = requireNonNullElse(job.error(), stopped(job));
    if (!output.isJson()) {
      new Failure(error).print(output);
    }
    throw Failure.shown(error.code());
  }

  static Job await(Context context, Job started) {
    if (started.state().hasEnded()) {
      return started;
    }
    try {
      return context
          .client()
          .jobs()
          .await(started.id(), job -> context.output().progress(JobView.status(job)));
    } catch (MoraineException e) {
      throw new Failure(
          e.code(),
          "Lost sight of job %s. %s".formatted(started.id(), e.error().message()),
          "To see what became of it: " + context.suggest("jobs", "show", started.id()));
    }
  }

  private static ApiError stopped(Job job) {
    return job.state() == JobState.CANCELLED
        ? ApiError.of(
            "CANCELLED", "Job %s was cancelled by %s".formatted(job.id(), job.cancelledBy()), null)
        : ApiError.of(
            "INTERRUPTED",
            "Job %s was interrupted, as its server stopped".formatted(job.id()),
            "It is safe to start it again.");
  }
}
