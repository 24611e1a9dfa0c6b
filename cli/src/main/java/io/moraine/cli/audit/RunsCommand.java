package io.moraine.cli.audit;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.CheckStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine check runs}. */
@Command(
    name = "runs",
    header = "List the runs of a branch's checks, the newest first.",
    customSynopsis = "[BRANCH] [-n COUNT]",
    description =
        "BRANCH is the target, such as main. Each line starts with the commit that was published,"
            + " or else with the preview; `moraine show` prints its checks.",
    footer = "moraine check runs main -n 10")
final class RunsCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "BRANCH")
  @Nullable String branch;

  @Mixin MaxCount maxCount = new MaxCount();

  @Override
  public void run(Context context) {
    String target = context.revision(branch);
    Output output = context.output();
    output.results(
        maxCount.fetch(page -> context.client().policies().checkRunsOfBranch(target, page)),
        run -> output.line(line(run)));
  }

  private static Line line(CheckRun run) {
    List<String> failed =
        run.checks().stream()
            .filter(check -> check.status() == CheckStatus.FAILED)
            .map(CheckResult::name)
            .distinct()
            .toList();
    return Line.of(
        Words.commit(run.commit()),
        " ",
        Style.FAINT.of(Words.time(run.time())),
        " ",
        run.author(),
        " ",
        Style.CHANGED.of(run.outcome()),
        ": " + CheckView.summary(run.checks()),
        failed.isEmpty() ? "" : " (failed: " + String.join(", ", failed) + ")");
  }
}
