package io.moraine.cli;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Environment;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.GlobalOptions;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.help.HelpPage;
import io.moraine.cli.help.UsageErrors;
import io.moraine.cli.output.Channel;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs one command line to its exit code. Nothing that goes wrong escapes from here. */
final class Cli {
  private static final int MAX_CAUSES = 20;

  private final Environment environment;
  private final Channel out;
  private final Channel err;

  Cli(Environment environment, Channel out, Channel err) {
    this.environment = environment;
    this.out = out;
    this.err = err;
  }

  int run(List<String> arguments) {
    // Looked for ahead of parsing, because a command line that does not parse also gets JSON.
    boolean json = arguments.stream().takeWhile(a -> !a.equals("--")).anyMatch("--json"::equals);
    var output = new Output(out, err, json ? Output.Format.JSON : Output.Format.TEXT);
    int exitCode = 0;
    try {
      dispatch(arguments, output);
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      Failure failure = e instanceof Failure expected ? expected : unexpected(e, output);
      failure.print(output);
      exitCode = failure.exitCode();
    }
    Optional<IOException> lost = output.finish();
    lost.ifPresent(e -> output.error("Cannot write the output: ", String.valueOf(e.getMessage())));
    return lost.isPresent() && exitCode == 0 ? 1 : exitCode;
  }

  private void dispatch(List<String> arguments, Output output) {
    CommandLine parser = CommandTree.forArguments(arguments);
    ParseResult parsed;
    try {
      parsed = parser.parseArgs(arguments.toArray(new String[0]));
    } catch (ParameterException e) {
      throw UsageErrors.explain(e);
    }
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine invoked = path.get(path.size() - 1);
    GlobalOptions options = parser.<CommandTree>getCommand().options;
    var context =
        new Context(options, environment, output, () -> CommandTree.complete().getCommandSpec());
    if (parser.isVersionHelpRequested()) {
      String version = requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "dev");
      output.resultLine(Map.of("version", version), "moraine ", version);
    } else if (path.stream().noneMatch(CommandLine::isUsageHelpRequested)
        && invoked.getCommand() instanceof Subcommand command) {
      try {
        command.run(context);
      } catch (MoraineException e) {
        throw context.explain(e.error());
      }
    } else {
      List<String> unmatched = invoked.getUnmatchedArguments();
      if (!invoked.getSubcommands().isEmpty() && !unmatched.isEmpty()) {
        throw UsageErrors.unknownCommand(invoked.getCommandSpec(), unmatched.get(0));
      }
      output.lines(HelpPage.of(invoked.getCommandSpec()).lines());
    }
  }

  /** Worker threads and Parquet's readers wrap what they catch. */
  private static boolean isOutOfMemory(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(OutOfMemoryError.class::isInstance);
  }

  private Failure unexpected(Throwable cause, Output output) {
    if (environment.get("MORAINE_DEBUG").isPresent()) {
      var trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      trace.toString().replace("\t", "  ").lines().forEach(output::note);
    }
    if (isOutOfMemory(cause)) {
      long mebibytes = Runtime.getRuntime().maxMemory() >> 20;
      return new Failure(
          "OUT_OF_MEMORY",
          "The command ran out of memory, with a heap of about " + mebibytes + " MiB",
          "Give it more, as in MORAINE_JAVA_OPTS=-Xmx" + (mebibytes / 1024 + 1) * 2 + "g.");
    }
    return new Failure(
        "INTERNAL",
        "Unexpected failure: " + cause,
        "This is a bug in Moraine. MORAINE_DEBUG=1 shows where it happened.");
  }
}
