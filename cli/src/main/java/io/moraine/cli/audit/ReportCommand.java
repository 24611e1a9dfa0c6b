package io.moraine.cli.audit;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine check report}. */
@Command(
    name = "report",
    header = "Report whether an external check passed on a preview.",
    customSynopsis = "NAME --passed|--failed [--preview REV] [OPTIONS]",
    description =
        "The result counts for the source commit that the preview was made from, and replaces any"
            + " earlier one. The exit code is 0 once it is recorded, also for a failure.",
    footer = {
      "moraine check report dbt --preview 3f2a9c1b7d4e --passed",
      "moraine check report dbt --preview 3f2a9c1b7d4e --failed -m '3 twins'"
    })
final class ReportCommand implements Subcommand {
  @Parameters(paramLabel = "NAME")
  String name = "";

  @Option(
      names = "--preview",
      paramLabel = "REV",
      description = "The commit that the check read. Default: the current ref.")
  @Nullable String preview;

  @Option(names = "--passed", description = "It found nothing wrong.")
  boolean passed;

  @Option(names = "--failed", description = "It found something wrong, or could not run.")
  boolean failed;

  @Option(names = "--count", paramLabel = "N", description = "The number of offending rows.")
  @Nullable Long count;

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "What it found.")
  @Nullable String message;

  @Option(names = "--link", paramLabel = "URL", description = "Where the tool's own report is.")
  @Nullable String link;

  @Override
  public void run(Context context) {
    if (passed == failed) {
      throw Failure.usage(
          "Give either --passed or --failed", "A check that could not run has failed.");
    }
    CheckResult result =
        context
            .client()
            .policies()
            .report(
                new CheckReport(
                    context.revision(preview),
                    name,
                    passed,
                    count,
                    message,
                    null,
                    null,
                    link,
                    null));
    context.output().resultLine(result, "Recorded that ", name, passed ? " passed" : " failed");
  }
}
