package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.OverrideOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.RefType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine branch}. */
@Command(
    name = "branch",
    header = "List, create or delete branches.",
    customSynopsis = {"", "NAME [FROM]", "-d NAME"},
    description = {
      "A new branch starts at FROM, or at the current ref, and copies no data. An engine works on"
          + " it by giving its name as the `warehouse` setting.",
      "Deleting a branch deletes no files, and its reflog stays."
    },
    footer = {
      "moraine branch etl/2026-12-25",
      "# Branch from main as it stood at a past moment",
      "moraine branch investigate main@2026-12-24T18:00:00Z",
      "moraine branch -d etl/2026-12-25"
    })
public final class BranchCommand implements Subcommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "BRANCH")
  @Nullable String name;

  @Parameters(index = "1", arity = "0..1", paramLabel = "FROM")
  @Nullable String from;

  @Option(
      names = {"-d", "-D", "--delete"},
      description = "Delete the branch, whether or not it is merged.")
  boolean delete;

  @Mixin OverrideOption override = new OverrideOption();

  @Override
  public void run(Context context) {
    context.heed(override);
    var branches = new RefActions(context, RefType.BRANCH);
    if (delete) {
      branches.delete(name, from);
    } else if (name != null) {
      branches.create(name, from);
    } else {
      branches.list();
    }
  }
}
