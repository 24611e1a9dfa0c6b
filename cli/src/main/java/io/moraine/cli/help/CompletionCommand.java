package io.moraine.cli.help;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Escapes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** {@code moraine completion}. */
@Command(
    name = "completion",
    header = "Print a completion script for bash or zsh.",
    customSynopsis = "bash|zsh",
    description =
        "The script completes commands and options, and asks the server for the names of branches,"
            + " tags and tables.",
    footer = {
      "# In ~/.bashrc",
      "eval \"$(moraine completion bash)\"",
      "# In ~/.zshrc, after compinit",
      "eval \"$(moraine completion zsh)\""
    })
public final class CompletionCommand implements Subcommand {
  static final List<String> SHELLS = List.of("bash", "zsh");

  @Parameters(paramLabel = "SHELL")
  String shell = "";

  @Override
  public void run(Context context) {
    if (!SHELLS.contains(shell)) {
      throw Failure.usage("There is no completion for '" + shell + "'", "Choose bash or zsh.");
    }
    String commands =
        HelpPage.commandsOf(context.commands()).stream()
            .map(command -> Escapes.shellWord(entry(command)))
            .collect(Collectors.joining("\n    "));
    try (InputStream script = CompletionCommand.class.getResourceAsStream("completion." + shell)) {
      String template = new String(requireNonNull(script).readAllBytes(), UTF_8);
      template.replace("@COMMANDS@", commands).lines().forEach(context.output()::line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String entry(CommandSpec command) {
    return shell.equals("zsh") ? command.name() + ":" + HelpPage.summary(command) : command.name();
  }
}
