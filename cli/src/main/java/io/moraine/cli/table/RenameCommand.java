package io.moraine.cli.table;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine table rename}. */
@Command(
    name = "rename",
    header = "Rename a table or view, or move it to another namespace.",
    customSynopsis = "TABLE NEW [OPTIONS]",
    description =
        "It keeps its identity, so the rename merges with changes on other branches. A missing"
            + " namespace is created. The SQL of views that read it is not rewritten.",
    footer = "moraine table rename sales.orders archive.orders_2025")
final class RenameCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(index = "1", paramLabel = "NEW")
  String name = "";

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    TableWriter.rename(context, this);
  }
}
