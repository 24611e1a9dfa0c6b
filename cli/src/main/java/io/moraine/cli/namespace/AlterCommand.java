package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.PropertyText;
import io.moraine.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine namespace alter}. */
@Command(
    name = "alter",
    header = "Set or remove properties of a namespace.",
    customSynopsis = "NAMESPACE EDIT... [OPTIONS]",
    footer = "moraine namespace alter sales --property owner=ines --unset team")
final class AlterCommand implements Subcommand {
  @Parameters(paramLabel = "NAMESPACE")
  String namespace = "";

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description = "Set a property. Repeatable.")
  List<String> set = new ArrayList<>();

  @Option(names = "--unset", paramLabel = "KEY", description = "Remove a property. Repeatable.")
  List<String> unset = new ArrayList<>();

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    Map<String, String> updates = PropertyText.parse("--property", set);
    if (updates.isEmpty() && unset.isEmpty()) {
      throw Failure.usage("Missing --property or --unset", "See `moraine namespace alter --help`.");
    }
    for (String key : unset) {
      if (updates.containsKey(key)) {
        throw Failure.usage("Cannot both set and unset " + key, "Give one of the two.");
      }
    }
    NamespaceWriter.alter(context, this, updates);
  }
}
