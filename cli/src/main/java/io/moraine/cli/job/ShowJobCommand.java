package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.client.api.Job;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine jobs show}. */
@Command(
    name = "show",
    header = "Show one job: its options, and its progress or its result.",
    customSynopsis = "ID",
    footer = "moraine jobs show 12")
final class ShowJobCommand implements Subcommand {
  @Parameters(paramLabel = "ID")
  String id = "";

  @Override
  public void run(Context context) {
    Job job = context.client().jobs().get(id);
    Output output = context.output();
    output.result(
        job,
        () -> {
          output.lines(JobView.facts(job));
          List<Line> result = ResultView.lines(job);
          if (!result.isEmpty()) {
            output.line();
            output.lines(result);
          }
        });
  }
}
