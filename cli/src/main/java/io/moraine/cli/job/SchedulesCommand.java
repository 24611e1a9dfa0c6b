package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Schedule;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code moraine jobs schedules}. */
@Command(
    name = "schedules",
    header = "List the policy's schedules, with their last and next runs.",
    customSynopsis = "[OPTIONS]",
    footer = "moraine jobs schedules")
final class SchedulesCommand implements Subcommand {
  @Override
  public void run(Context context) {
    List<Schedule> schedules = MoraineClient.all(context.client().jobs()::schedules).toList();
    context.output().result(schedules, () -> print(schedules, context.output()));
  }

  private static void print(List<Schedule> schedules, Output output) {
    if (schedules.isEmpty()) {
      output.note("The policy has no schedules.");
      return;
    }
    Grid grid = new Grid().header("JOB", "EVERY", "LAST RUN", "NEXT RUN");
    for (Schedule schedule : schedules) {
      grid.row(
          schedule.kind()
              + (schedule.table() == null
                  ? ""
                  : " " + schedule.table() + " on " + schedule.branch()),
          schedule.every(),
          schedule.lastRun() == null ? "never" : Words.time(schedule.lastRun()),
          schedule.nextRun() == null
              ? Style.CHANGED.of("running")
              : Words.time(schedule.nextRun()));
    }
    output.lines(grid.lines());
  }
}
