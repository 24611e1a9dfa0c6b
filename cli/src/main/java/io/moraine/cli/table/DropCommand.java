package io.moraine.cli.table;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine table drop}. */
@Command(
    name = "drop",
    header = "Drop a table or view from the current branch.",
    customSynopsis = "TABLE [OPTIONS]",
    description =
        "No file is deleted. Other branches keep it, and `moraine restore` brings it back.",
    footer = "moraine table drop sales.scratch --if-exists")
final class DropCommand implements Subcommand {
  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Option(names = "--if-exists", description = "Do nothing if it is not there.")
  boolean ifExists;

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    TableWriter.drop(context, this);
  }
}
