package io.moraine.cli.help;

import io.moraine.cli.command.Choices;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.GlobalOptions;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Column;
import io.moraine.client.api.Entry;
import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.JobState;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Principal;
import io.moraine.client.api.Privilege;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

/**
 * Serves the completion scripts: given the words of a command line, it prints what the last one may
 * become. For {@code --option=value} it prints values only.
 */
@Command(name = "__complete", hidden = true)
public final class CompleteCommand implements Subcommand {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int MAX_NAMES = 10_000;

  @Parameters(arity = "1..*", paramLabel = "WORD")
  List<String> words = new ArrayList<>();

  @Override
  public void run(Context context) {
    CommandSpec command = context.commands();
    Map<String, String> values = new HashMap<>();
    OptionSpec open = null;
    List<String> arguments = new ArrayList<>();
    for (String word : words.subList(0, words.size() - 1)) {
      CommandLine subcommand = command.subcommands().get(word);
      if (open != null) {
        values.put(open.longestName(), word);
        open = null;
      } else if (word.startsWith("--") && word.contains("=")) {
        values.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
      } else if (word.startsWith("-")) {
        OptionSpec option = command.findOption(word);
        open = option != null && option.arity().max() > 0 ? option : null;
      } else if (subcommand != null) {
        command = subcommand.getCommandSpec();
      } else {
        arguments.add(word);
      }
    }
    String typed = words.get(words.size() - 1);
    if (open == null && typed.startsWith("--") && typed.contains("=")) {
      open = command.findOption(typed.substring(0, typed.indexOf('=')));
      typed = typed.substring(typed.indexOf('=') + 1);
    }

    Context server =
        context.withOptions(new GlobalOptions(values.get("--url"), values.get("--ref")));
    List<String> candidates;
    if (open != null) {
      candidates = names(open.paramLabel(), arguments, server);
    } else if (typed.startsWith("-")) {
      candidates = options(command);
    } else if (!command.subcommands().isEmpty()) {
      candidates = subcommands(command);
    } else {
      candidates = names(label(command, arguments.size()), arguments, server);
    }
    for (String candidate : candidates) {
      if (candidate.startsWith(typed)) {
        context.output().line(candidate);
      }
    }
  }

  private static List<String> options(CommandSpec command) {
    return command.options().stream()
        .filter(option -> !option.hidden())
        .map(OptionSpec::longestName)
        .sorted()
        .toList();
  }

  private static List<String> subcommands(CommandSpec command) {
    return HelpPage.commandsOf(command).stream().map(CommandSpec::name).toList();
  }

  private static String label(CommandSpec command, int position) {
    return command.positionalParameters().stream()
        .filter(parameter -> parameter.index().contains(position))
        .map(parameter -> parameter.paramLabel())
        .findFirst()
        .orElse("");
  }

  private static List<String> subcommands(CommandSpec root, List<String> path) {
    CommandSpec command = root;
    for (String name : path) {
      CommandLine named = command.subcommands().get(name);
      if (named == null) {
        return List.of();
      }
      command = named.getCommandSpec();
    }
    return subcommands(command);
  }

  /** The first of the arguments so far is the table whose columns are offered. */
  private static List<String> names(String label, List<String> arguments, Context context) {
    return switch (label) {
      case "COMMAND" -> subcommands(context.commands(), arguments);
      case "COLUMN", "EXPR", "COLUMN=NAME", "COLUMN=TYPE", "COLUMN=TEXT", "COLUMN=VALUE" ->
          arguments.isEmpty()
              ? List.of()
              : ask(context, client -> columns(client, arguments.get(0), context));
      case "PRIVILEGE" -> Choices.words(Privilege.values());
      case "PRINCIPAL" ->
          ask(
              context,
              client -> MoraineClient.all(client.access()::principals).map(Principal::name));
      case "ROLE" ->
          ask(context, client -> MoraineClient.all(client.access()::roles).map(Role::name));
      case "SHELL" -> CompletionCommand.SHELLS;
      case "LEVEL" -> Choices.words(IsolationLevel.values());
      case "STRATEGY" -> List.of("binpack", "sort", "zorder");
      case "STATE" -> Choices.words(JobState.values());
      case "BRANCH" -> ask(context, client -> refs(page -> client.refs(RefType.BRANCH, page)));
      case "TAG" -> ask(context, client -> refs(page -> client.refs(RefType.TAG, page)));
      case "REV", "REF", "SOURCE", "FROM", "TO", "ONTO" ->
          ask(context, client -> refs(client::refs));
      case "TABLE", "TABLE[:FILTER]", "NAMESPACE" ->
          ask(context, client -> entries(client, label, context));
      default -> List.of();
    };
  }

  private static List<String> ask(Context context, Function<MoraineClient, Stream<String>> names) {
    return names.apply(context.clientBuilder().timeout(PATIENCE).build()).limit(MAX_NAMES).toList();
  }

  private static Stream<String> refs(Function<PageRequest, Page<Ref>> list) {
    return MoraineClient.all(list).map(Ref::name);
  }

  private static Stream<String> columns(MoraineClient client, String table, Context context) {
    try {
      return client.describe(context.currentRef().name(), table).columns().stream()
          .map(Column::name);
    } catch (MoraineException e) {
      // The argument is not a table, or not yet.
      return Stream.empty();
    }
  }

  private static Stream<String> entries(MoraineClient client, String label, Context context) {
    String revision = context.currentRef().name();
    return MoraineClient.all(page -> client.entries(revision, page))
        .limit(MAX_NAMES)
        .filter(entry -> entry.kind().equals("namespace") == label.equals("NAMESPACE"))
        .map(Entry::name);
  }
}
