package io.moraine.cli.table;

import picocli.CommandLine.Command;

/** {@code moraine table}. */
@Command(
    name = "table",
    header = "Create, alter, rename, drop or clone a table.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "Each makes one commit on the current branch, and writes no data file. To look at tables,"
            + " use `moraine tables` and `moraine describe`.",
    footer = {
      "moraine table create sales.orders 'id long, total decimal(12,2)' --key id",
      "moraine table alter sales.orders --add 'note string'",
      "moraine help table alter"
    },
    subcommands = {
      CreateCommand.class,
      AlterCommand.class,
      RenameCommand.class,
      DropCommand.class,
      CloneCommand.class
    })
public final class TableCommand {}
