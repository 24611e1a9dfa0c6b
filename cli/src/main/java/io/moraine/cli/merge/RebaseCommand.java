package io.moraine.cli.merge;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Words;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.RebaseRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine rebase}. */
@Command(
    name = "rebase",
    header = "Make the current branch's commits again on top of a revision.",
    customSynopsis = "ONTO [OPTIONS]",
    description =
        "The commits keep their authors and messages; merge commits are dropped. The branch moves"
            + " once, at the end. At the first commit that conflicts the rebase stops, nothing"
            + " changes, and the exit code is 3. The default isolation is partition.",
    footer = {
      "moraine rebase main --dry-run",
      "# Bring etl up to date, without a merge commit",
      "moraine rebase main --ref etl"
    })
public final class RebaseCommand implements Subcommand {
  @Parameters(paramLabel = "ONTO")
  String onto = "";

  @Mixin TargetOptions target = new TargetOptions();
  @Mixin IsolationOption isolation = new IsolationOption();

  @Override
  public void run(Context context) {
    String branch = context.currentRef().name();
    var request =
        new RebaseRequest(
            context.revision(onto), branch, target.dryRun, target.expected, isolation.level());
    var report = new MergeReport(context, Wording.rebase(request.onto(), branch), target);
    MergeResult result = report.attempt(() -> context.client().rebase(request));
    context
        .output()
        .result(
            result,
            () -> {
              report.print(result);
              if (!result.commit().equals(result.target())) {
                String before = Words.shortId(result.target());
                context
                    .output()
                    .hint("To undo: ", context.suggest("reset", before, "--ref", branch));
              }
            });
  }
}
