package io.moraine.cli.help;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** {@code moraine help}. */
@Command(
    name = "help",
    header = "Show what a command does, with examples.",
    customSynopsis = "[COMMAND...]",
    footer = {"moraine help merge", "moraine help table alter"})
public final class HelpCommand implements Subcommand {
  @Parameters(paramLabel = "COMMAND")
  List<String> names = new ArrayList<>();

  @Override
  public void run(Context context) {
    CommandSpec command = context.commands();
    for (String name : names) {
      CommandLine named = command.subcommands().get(name);
      if (named == null) {
        throw UsageErrors.unknownCommand(command, name);
      }
      command = named.getCommandSpec();
    }
    context.output().lines(HelpPage.of(command).lines());
  }
}
