package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine jobs cancel}. */
@Command(
    name = "cancel",
    header = "Stop a job, and wait until it has stopped.",
    customSynopsis = "ID",
    description =
        "A compaction then commits nothing. What a garbage collection has deleted stays deleted. A"
            + " job that is nearly done may still succeed.",
    footer = "moraine jobs cancel 12")
final class CancelCommand implements Subcommand {
  @Parameters(paramLabel = "ID")
  String id = "";

  @Override
  public void run(Context context) {
    Job job = Waiting.await(context, context.client().jobs().cancel(id));
    Line text =
        job.state() == JobState.CANCELLED
            ? Line.of("Cancelled job ", job.id(), ": ", JobView.title(job))
            : Line.of("Job ", job.id(), " has already ended: ", JobView.state(job));
    context.output().resultLine(job, text);
  }
}
