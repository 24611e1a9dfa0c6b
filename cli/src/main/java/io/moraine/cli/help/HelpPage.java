package io.moraine.cli.help;

import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** What there is to say about one command, for {@code --help} and for the reference page. */
public record HelpPage(
    String name,
    String summary,
    List<String> usage,
    List<String> paragraphs,
    List<Term> commands,
    List<Term> options,
    List<String> examples) {
  private static final int WIDTH = 80;

  /** A command or option, and what it does. */
  public record Term(String name, String meaning) {}

  public static HelpPage of(CommandSpec command) {
    UsageMessageSpec text = command.usageMessage();
    String name = command.qualifiedName();
    return new HelpPage(
        name,
        summary(command),
        Stream.of(text.customSynopsis()).map(form -> (name + " " + form).strip()).toList(),
        List.of(text.description()),
        commandsOf(command).stream().map(sub -> new Term(sub.name(), summary(sub))).toList(),
        command.options().stream()
            .filter(option -> !option.hidden() && !option.inherited())
            .map(HelpPage::term)
            .toList(),
        List.of(text.footer()));
  }

  /** The subcommands that are meant for people. */
  public static List<CommandSpec> commandsOf(CommandSpec parent) {
    return parent.subcommands().values().stream()
        .map(CommandLine::getCommandSpec)
        .filter(command -> !command.usageMessage().hidden())
        .toList();
  }

  static String summary(CommandSpec command) {
    return String.join(" ", command.usageMessage().header());
  }

  public List<Line> lines() {
    List<Line> lines = new ArrayList<>(List.of(Line.of(summary)));
    section(lines, "Usage:", usage.stream().map(form -> Line.of("  ", form)).toList());
    for (String paragraph : paragraphs) {
      lines.add(Line.EMPTY);
      wrap(paragraph, WIDTH).forEach(line -> lines.add(Line.of(line)));
    }
    section(lines, "Commands:", list(commands));
    section(lines, "Options:", list(options));
    section(
        lines,
        "Examples:",
        examples.stream()
            .map(line -> Line.of("  ", (line.startsWith("#") ? Style.FAINT : Style.PLAIN).of(line)))
            .toList());
    if (name.contains(" ")) {
      lines.add(Line.EMPTY);
      lines.add(Line.of("See `moraine --help` for revisions, --url, --ref and --json."));
    }
    return lines;
  }

  private static Term term(OptionSpec option) {
    String value = option.arity().max() > 0 ? " " + option.paramLabel() : "";
    return new Term(
        String.join(", ", option.names()) + value, String.join(" ", option.description()));
  }

  private static void section(List<Line> lines, String title, List<Line> body) {
    if (!body.isEmpty()) {
      lines.add(Line.EMPTY);
      lines.add(Style.STRONG.of(title));
      lines.addAll(body);
    }
  }

  private static List<Line> list(List<Term> terms) {
    int nameWidth = terms.stream().mapToInt(term -> term.name().length()).max().orElse(0);
    Grid grid = new Grid().indented(2);
    for (Term term : terms) {
      Line name = Style.CHANGED.of(term.name());
      for (String line : wrap(term.meaning(), WIDTH - nameWidth - 4)) {
        grid.row(name, line);
        name = Line.EMPTY;
      }
    }
    return grid.lines();
  }

  private static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    String rest = text;
    while (rest.length() > width && rest.lastIndexOf(' ', width) > 0) {
      int end = rest.lastIndexOf(' ', width);
      lines.add(rest.substring(0, end));
      rest = rest.substring(end + 1);
    }
    lines.add(rest);
    return lines;
  }
}
