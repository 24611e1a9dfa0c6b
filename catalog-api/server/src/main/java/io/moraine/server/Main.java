package io.moraine.server;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Nearest;
import io.moraine.server.demo.DemoCommand;
import io.moraine.server.startup.ServeCommand;
import io.quarkus.runtime.annotations.QuarkusMain;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;

/** The commands that run in the server's process. Quarkus starts only once they ask for it. */
@QuarkusMain
@Command(
    name = "moraine",
    subcommands = {ServeCommand.class, DemoCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    CommandLine commands = new CommandLine(new Main()).setExpandAtFiles(false);
    commands.setParameterExceptionHandler(
        (error, ignored) -> report(2, String.valueOf(error.getMessage()), usageHint(error)));
    commands.setExecutionExceptionHandler(
        (error, command, parsed) -> {
          CatalogException failure = CatalogException.from(error);
          if (failure.code() == ErrorCode.INTERNAL) {
            throw error;
          }
          return report(1, failure.getMessage(), failure.hint());
        });
    System.exit(commands.execute(args));
  }

  private static String usageHint(CommandLine.ParameterException error) {
    CommandLine.Model.CommandSpec command = error.getCommandLine().getCommandSpec();
    String help = "See `%s --help`.".formatted(command.qualifiedName());
    if (error instanceof CommandLine.UnmatchedArgumentException unknown
        && unknown.isUnknownOption()) {
      String typed = unknown.getUnmatched().get(0).replaceFirst("=.*", "");
      return Nearest.hint(typed, command.options().stream().map(OptionSpec::longestName), help);
    }
    return help;
  }

  private static int report(int exitCode, String message, @Nullable String hint) {
    System.err.println("error: " + message.replaceAll("\\p{Cc}+", " "));
    if (hint != null) {
      System.err.println("hint: " + hint.replaceAll("\\p{Cc}+", " "));
    }
    return exitCode;
  }
}
