package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Job;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** How a command starts its job: the option {@code --detach}, and the waiting without it. */
final class Starting {
  static final String WAITING =
      "The server does the work, as a job, and this command waits for it. Ctrl-C cancels the job.";

  @Option(
      names = "--detach",
      description = "Print the job's id, and leave it to run. `moraine jobs wait` follows it.")
  boolean detach;

  void start(Context context, Function<MoraineClient, Job> request) {
    Output output = context.output();
    MoraineClient client = context.client();
    if (detach) {
      Job job = request.apply(client);
      job.warnings().forEach(output::warning);
      output.resultLine(job, job.id());
      return;
    }
    try (var onSignal = new CancelOnSignal(context)) {
      Job job = request.apply(client);
      onSignal.watch(job);
      Waiting.toTheEnd(context, job);
    }
  }
}
