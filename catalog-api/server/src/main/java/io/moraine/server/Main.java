package io.moraine.server;

import io.moraine.client.api.ApiError;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Nearest;
import io.moraine.format.text.Phrases;
import io.moraine.server.backup.RestoreCommand;
import io.moraine.server.demo.DemoCommand;
import io.moraine.server.records.JsonText;
import io.moraine.server.startup.ServeCommand;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;

/** The commands that run in the server's process. Quarkus starts only once they ask for it. */
@QuarkusMain
@Command(
    name = "moraine",
    subcommands = {ServeCommand.class, DemoCommand.class, Main.Admin.class})
public final class Main {
  private Main() {}

  /** The other {@code admin} commands are the CLI's. */
  @Command(name = "admin", subcommands = RestoreCommand.class)
  static final class Admin {}

  public static void main(String[] args) {
    CommandLine commands = new CommandLine(new Main()).setExpandAtFiles(false);
    commands.setParameterExceptionHandler(
        (error, ignored) -> {
          var usage = ApiError.of("USAGE", String.valueOf(error.getMessage()), usageHint(error));
          report(usage, error.getCommandLine(), args);
          return 2;
        });
    commands.setExecutionExceptionHandler(
        (error, command, parsed) -> {
          CatalogException failure = CatalogException.from(error);
          if (failure.code() == ErrorCode.INTERNAL) {
            throw error;
          }
          String code = failure.code().name();
          report(ApiError.of(code, failure.getMessage(), failure.hint()), command, args);
          return 1;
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

  private static void report(ApiError error, CommandLine command, String[] args) {
    // Not from the parsed options, because a command line that does not parse also gets JSON.
    if (command.getCommandSpec().findOption("--json") != null
        && Stream.of(args).takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals)) {
      System.out.println(JsonText.write(error));
      return;
    }
    System.err.println("error: " + Phrases.oneLine(error.message()));
    if (error.hint() != null) {
      System.err.println("hint: " + Phrases.oneLine(error.hint()));
    }
  }
}
