package io.moraine.cli.namespace;

import picocli.CommandLine.Command;

/** {@code moraine namespace}. */
@Command(
    name = "namespace",
    header = "List, describe, create, alter, rename or drop namespaces.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "Namespaces nest, with dots between the levels. Each change is one commit on the current"
            + " branch.",
    footer = {"moraine namespace list", "moraine namespace create sales.eu --property owner=ines"},
    subcommands = {
      ListCommand.class,
      DescribeCommand.class,
      CreateCommand.class,
      AlterCommand.class,
      RenameCommand.class,
      DropCommand.class
    })
public final class NamespaceCommand {}
