package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine jobs list}. */
@Command(
    name = "list",
    header = "List jobs, the newest first.",
    customSynopsis = "[--kind KIND] [--state STATE] [-n COUNT]",
    footer = "moraine jobs list --kind gc")
final class ListJobsCommand implements Subcommand {
  @Mixin JobList list = new JobList();

  @Override
  public void run(Context context) {
    list.print(context);
  }
}
