package io.moraine.cli.merge;

import io.moraine.cli.audit.CheckView;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Audit;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.MergeRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine audit}. */
@Command(
    name = "audit",
    header = "Preview a merge, and run the target's checks on the result.",
    customSynopsis = "SOURCE [--into BRANCH] [OPTIONS]",
    description = {
      "Nothing is published. The preview is a commit that any engine can read as a revision. The"
          + " server runs the built-in checks, and this command runs and reports those that are"
          + " SQL.",
      "The exit code is 4 if a check has failed or waits for `moraine check report`, and 3 if the"
          + " merge has conflicts."
    },
    footer = {
      "moraine audit etl --into main --junit checks.xml",
      "# The revision for an outside tool to read",
      "moraine audit etl --into main --json | jq -r .preview"
    })
public final class AuditCommand implements Subcommand {
  @Parameters(paramLabel = "SOURCE")
  String source = "";

  @Option(
      names = "--into",
      paramLabel = "BRANCH",
      description =
          "The target. Default: the current ref, or the default branch if that is SOURCE.")
  @Nullable String into;

  @Mixin IsolationOption isolation = new IsolationOption();
  @Mixin SideOptions sides = new SideOptions();
  @Mixin CheckOptions checks = new CheckOptions();

  @Override
  public void run(Context context) {
    String from = context.revision(source);
    String branch =
        into == null && context.currentRef().name().equals(from)
            ? context.server().defaultBranch()
            : context.revision(into);
    var request =
        new MergeRequest(
            from,
            branch,
            null,
            null,
            null,
            isolation.level(),
            sides.resolutions(),
            null,
            null,
            null);
    Checking checking = checks.on(branch, context);
    Audit begun =
        new MergeReport(context, Wording.merge(from, branch), new TargetOptions())
            .attempt(() -> checking.reporting(() -> context.client().audit(request)));
    List<CheckResult> results =
        checking.reporting(() -> checking.runSql(begun.preview(), begun.checks(), check -> true));
    boolean passed = results.stream().noneMatch(check -> check.status().blocks());
    Audit audit =
        new Audit(
            begun.source(),
            begun.target(),
            begun.preview(),
            passed,
            results,
            begun.entries(),
            begun.warnings());
    Output output = context.output();
    checking.junit().write(branch, results, output);
    output.result(audit, () -> print(audit, from, checking));
    if (!passed) {
      throw Failure.shown(Failure.CHECKS_FAILED);
    }
  }

  private static void print(Audit audit, String from, Checking checking) {
    Output output = checking.context().output();
    if (audit.preview().equals(audit.target())) {
      output.line(Wording.merge(from, checking.branch()).nothingToDo());
      return;
    }
    output.line(
        "Preview ",
        Words.commit(audit.preview()),
        " of merging ",
        from,
        " (",
        Words.commit(audit.source()),
        ") into ",
        Style.BRANCH.of(checking.branch()));
    output.lines(MergeReport.entries(audit.entries()).lines());
    audit.warnings().forEach(output::warning);
    if (audit.checks().isEmpty()) {
      output.warning("The policy has no checks for ", checking.branch());
    } else {
      CheckView.print(audit.checks(), output);
    }
    checking.nextSteps(audit.preview(), audit.checks()).forEach(output::hint);
  }
}
