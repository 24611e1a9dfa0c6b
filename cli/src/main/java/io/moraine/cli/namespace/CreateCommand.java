package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.PropertyText;
import io.moraine.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine namespace create}. */
@Command(
    name = "create",
    header = "Create a namespace, and those above it if needed.",
    customSynopsis = "NAMESPACE [OPTIONS]",
    footer = "moraine namespace create sales.eu --property owner=ines")
final class CreateCommand implements Subcommand {
  @Parameters(paramLabel = "NAMESPACE")
  String namespace = "";

  @Option(names = "--property", paramLabel = "KEY=VALUE", description = "A property. Repeatable.")
  List<String> properties = new ArrayList<>();

  @Option(names = "--if-not-exists", description = "Do nothing if it is already there.")
  boolean ifNotExists;

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    NamespaceWriter.create(context, this, PropertyText.parse("--property", properties));
  }
}
