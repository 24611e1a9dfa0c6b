package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine jobs}. */
@Command(
    name = "jobs",
    header = "List, follow and cancel the server's background jobs.",
    customSynopsis = {"[--kind KIND] [--state STATE] [-n COUNT]", "COMMAND [ARGUMENTS] [OPTIONS]"},
    description =
        "Without a command it lists jobs, the newest first. `gc`, `compact`, `expire` and `admin"
            + " verify` start them, and so do the policy's schedules and branches' lifetimes.",
    footer = {"moraine jobs", "moraine jobs --state failed -n 100", "moraine jobs cancel 12"},
    subcommands = {
      ListJobsCommand.class,
      ShowJobCommand.class,
      WaitCommand.class,
      CancelCommand.class,
      SchedulesCommand.class
    })
public final class JobsCommand implements Subcommand {
  @Mixin JobList list = new JobList();

  @Override
  public void run(Context context) {
    list.print(context);
  }
}
