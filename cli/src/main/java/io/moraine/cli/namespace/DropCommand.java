package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine namespace drop}. */
@Command(
    name = "drop",
    header = "Drop an empty namespace from the current branch.",
    customSynopsis = "NAMESPACE [OPTIONS]",
    footer = "moraine namespace drop scratch --if-exists")
final class DropCommand implements Subcommand {
  @Parameters(paramLabel = "NAMESPACE")
  String namespace = "";

  @Option(names = "--if-exists", description = "Do nothing if it is not there.")
  boolean ifExists;

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    NamespaceWriter.drop(context, this);
  }
}
