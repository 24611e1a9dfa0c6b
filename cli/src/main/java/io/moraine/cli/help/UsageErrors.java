package io.moraine.cli.help;

import io.moraine.cli.command.Failure;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says in one line what is wrong with a command line, and what was probably meant. */
public final class UsageErrors {
  private static final Map<String, String> OTHER_WORDS =
      Map.ofEntries(
          Map.entry("moraine checkout", "switch"),
          Map.entry("moraine ls", "tables"),
          Map.entry("moraine branches", "branch"),
          Map.entry("moraine tags", "tag"),
          Map.entry("moraine history", "log"),
          Map.entry("moraine vacuum", "gc"),
          Map.entry("moraine optimize", "compact"),
          Map.entry("moraine version", "--version"),
          Map.entry("moraine namespaces", "namespace list"),
          Map.entry("moraine table list", "moraine tables"),
          Map.entry("moraine table describe", "moraine describe"),
          Map.entry("moraine table delete", "drop"),
          Map.entry("moraine table copy", "clone"),
          Map.entry("moraine namespace delete", "drop"));

  private UsageErrors() {}

  public static Failure explain(ParameterException error) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    if (error instanceof UnmatchedArgumentException e && !e.getUnmatched().isEmpty()) {
      String word = e.getUnmatched().get(0);
      if (e.isUnknownOption()) {
        String name = word.split("=", -1)[0];
        Stream<String> options =
            command.options().stream().filter(o -> !o.hidden()).map(OptionSpec::longestName);
        return Failure.usage("Unknown option " + name, hint(command, nearest(name, options)));
      }
      return command.subcommands().isEmpty()
          ? Failure.usage("Unexpected argument '" + word + "'", seeHelp(command))
          : unknownCommand(command, word);
    }
    if (error instanceof MissingParameterException e && !e.getMissing().isEmpty()) {
      ArgSpec missing = e.getMissing().get(0);
      String place = missing instanceof OptionSpec option ? " after " + option.longestName() : "";
      return Failure.usage("Missing " + missing.paramLabel() + place, seeHelp(command));
    }
    String message = String.valueOf(error.getMessage());
    return Failure.usage(
        message.replaceAll("not (a long|an int)$", "not a whole number"), seeHelp(command));
  }

  public static Failure unknownCommand(CommandSpec parent, String word) {
    Optional<String> meant =
        Optional.ofNullable(OTHER_WORDS.get(parent.qualifiedName() + " " + word))
            .or(() -> nestedCommand(parent, word))
            .or(() -> nearest(word, HelpPage.commandsOf(parent).stream().map(CommandSpec::name)));
    return Failure.usage("Unknown command '" + word + "'", hint(parent, meant));
  }

  private static Optional<String> nestedCommand(CommandSpec parent, String word) {
    return HelpPage.commandsOf(parent).stream()
        .filter(group -> group.subcommands().containsKey(word))
        .map(group -> group.name() + " " + word)
        .findFirst();
  }

  private static String hint(CommandSpec command, Optional<String> meant) {
    return meant.map(word -> "Did you mean " + word + "?").orElse(seeHelp(command));
  }

  private static String seeHelp(CommandSpec command) {
    return "See `" + command.qualifiedName() + " --help`.";
  }

  private static Optional<String> nearest(String typed, Stream<String> known) {
    int letters = typed.replace("-", "").length();
    return known
        .filter(
            w -> distance(typed, w) <= (letters + 1) / 3 || (letters > 1 && w.startsWith(typed)))
        .min(Comparator.comparingInt(word -> distance(typed, word)));
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
