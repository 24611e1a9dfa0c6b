package io.moraine.cli.ref;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.OverrideOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.ResetRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine reset}. */
@Command(
    name = "reset",
    header = "Point the current branch at another revision.",
    customSynopsis = "REV [--expected COMMIT]",
    description =
        "Every table on the branch takes its state at REV, at once and for all readers. No file is"
            + " deleted, and `moraine reflog` shows where the branch was.",
    footer = {
      "# Take back the last commit or merge on main",
      "moraine reset HEAD~1 --ref main",
      "moraine reset main@2026-12-24T18:00:00Z --ref main"
    })
public final class ResetCommand implements Subcommand {
  @Parameters(paramLabel = "REV")
  String revision = "";

  @Option(
      names = "--expected",
      paramLabel = "COMMIT",
      description = "Refuse, with exit code 3, unless the branch is at this commit.")
  @Nullable String expected;

  @Mixin OverrideOption override = new OverrideOption();

  @Override
  public void run(Context context) {
    context.heed(override);
    String branch = context.currentRef().name();
    ResetRequest request = ResetRequest.of(branch, context.revision(revision));
    ReflogEntry move =
        context.client().reset(expected == null ? request : request.withExpected(expected));
    context.output().result(move, () -> print(move, context));
  }

  private static void print(ReflogEntry move, Context context) {
    Output output = context.output();
    String before = requireNonNull(move.before());
    String after = requireNonNull(move.after());
    Line branch = Style.BRANCH.of(move.ref());
    if (before.equals(after)) {
      output.line(branch, " is already at ", Words.commit(after));
      return;
    }
    output.line("Reset ", branch, " to ", Words.commit(after), " (was ", Words.commit(before), ")");
    output.hint("To undo: ", context.suggest("reset", Words.shortId(before), "--ref", move.ref()));
  }
}
