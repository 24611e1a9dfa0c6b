package io.moraine.cli.merge;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine revert}. */
@Command(
    name = "revert",
    header = "Undo one commit, or a whole merge, and keep what came later.",
    customSynopsis = "REV [OPTIONS]",
    description = {
      "Makes one new commit on the current ref, which undoes REV in all of its tables. If a later"
          + " commit builds on REV, that is a conflict: nothing changes, and the exit code is 3.",
      "`--ours` leaves a table as it is. `--theirs` puts back its version from before REV, and"
          + " discards the later changes to it. The default isolation is snapshot."
    },
    footer = {
      "moraine revert 3f2a9c1b7d4e --ref main --dry-run",
      "# Undo the last commit or merge, except in one table",
      "moraine revert HEAD --ours sales.customers"
    })
public final class RevertCommand implements Subcommand {
  @Mixin PickOptions pick = new PickOptions();

  @Override
  public void run(Context context) {
    pick.apply(context, "revert", Wording::revert, request -> context.client().revert(request));
  }
}
