package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine jobs wait}. */
@Command(
    name = "wait",
    header = "Wait for a job to end, and print its result.",
    customSynopsis = "ID",
    description =
        "It fails unless the job succeeds. Ctrl-C ends only the waiting: the job goes on.",
    footer = "moraine jobs wait 12")
final class WaitCommand implements Subcommand {
  @Parameters(paramLabel = "ID")
  String id = "";

  @Override
  public void run(Context context) {
    Waiting.toTheEnd(context, context.client().jobs().get(id));
  }
}
