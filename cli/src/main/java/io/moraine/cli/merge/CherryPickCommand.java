package io.moraine.cli.merge;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine cherry-pick}. */
@Command(
    name = "cherry-pick",
    header = "Apply one commit of another branch to the current ref.",
    customSynopsis = "REV [OPTIONS]",
    description = {
      "A later merge of REV's branch does not apply it again. If REV conflicts with the current"
          + " ref, or builds on a commit that is left out, nothing changes, and the exit code is"
          + " 3.",
      "`--ours` leaves a table as it is. `--theirs` takes its version at REV, and discards the"
          + " current ref's changes to it. The default isolation is partition."
    },
    footer = {
      "moraine cherry-pick 3f2a9c1b7d4e --dry-run",
      "# Publish only the last commit of etl",
      "moraine cherry-pick etl --ref main"
    })
public final class CherryPickCommand implements Subcommand {
  @Mixin PickOptions pick = new PickOptions();

  @Override
  public void run(Context context) {
    pick.apply(
        context,
        "cherry-pick",
        Wording::cherryPick,
        request -> context.client().cherryPick(request));
  }
}
