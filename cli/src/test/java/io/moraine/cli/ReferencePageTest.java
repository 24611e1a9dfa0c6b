package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.cli.help.HelpPage;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.CommandSpec;

/** Keeps the generated part of docs/cli.md equal to the commands' own help. */
class ReferencePageTest {
  private static final String MARK =
      "<!-- The rest is generated: ./mvnw -pl cli -am test -Dmoraine.update -->\n";

  @Test
  void isCurrent() throws IOException {
    Path file = Project.root().resolve("docs/cli.md");
    String page = Files.readString(file);
    String expected = page.substring(0, page.indexOf(MARK)) + MARK + reference();
    if (System.getProperty("moraine.update") != null) {
      Files.writeString(file, expected);
    }
    assertThat(Files.readString(file)).as(MARK).isEqualTo(expected);
  }

  @Test
  void everyCommandHasExamplesThatParse() {
    for (HelpPage page : pages(CommandTree.complete().getCommandSpec()).toList()) {
      assertThat(page.examples()).as(page.name()).anyMatch(line -> line.contains(page.name()));
      for (String example :
          String.join("\n", page.examples()).replace("\\\n", "").split("\n", -1)) {
        if (example.startsWith("moraine ")) {
          CommandTree.complete().parseArgs(argumentsOf(example));
        }
      }
      assertThat(page.lines()).allMatch(line -> line.toString().length() <= 80, "fits 80 columns");
    }
  }

  /** As a shell would split them, up to a pipe or a redirection. */
  private static String[] argumentsOf(String example) {
    return Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+")
        .matcher(example)
        .results()
        .skip(1)
        .map(word -> word.group())
        .takeWhile(word -> !word.matches("[|<>]"))
        .map(word -> word.replaceAll("^(['\"])(.*)\\1$", "$2"))
        .toArray(String[]::new);
  }

  private static String reference() {
    CommandSpec root = CommandTree.complete().getCommandSpec();
    var text = new StringBuilder("\n## Options\n");
    table(text, "Option", HelpPage.of(root).options(), name -> "`" + name + "`");
    text.append("\n## Commands\n");
    table(
        text, "Command", HelpPage.of(root).commands(), n -> "[`%s`](#moraine-%s)".formatted(n, n));
    for (HelpPage page : pages(root).skip(1).toList()) {
      text.append("\n### ").append(page.name()).append("\n\n").append(page.summary());
      text.append("\n\n```\n").append(String.join("\n", page.usage())).append("\n```\n");
      page.paragraphs().forEach(paragraph -> text.append('\n').append(paragraph).append('\n'));
      String anchor = page.name().replace(' ', '-');
      table(text, "Command", page.commands(), n -> "[`%s`](#%s-%s)".formatted(n, anchor, n));
      table(text, "Option", page.options(), name -> "`" + name + "`");
      text.append("\n```sh\n").append(String.join("\n", page.examples())).append("\n```\n");
    }
    return text.toString();
  }

  private static Stream<HelpPage> pages(CommandSpec command) {
    return Stream.concat(
        Stream.of(HelpPage.of(command)),
        HelpPage.commandsOf(command).stream().flatMap(ReferencePageTest::pages));
  }

  private static void table(
      StringBuilder text, String title, List<HelpPage.Term> terms, UnaryOperator<String> name) {
    if (!terms.isEmpty()) {
      text.append("\n| ").append(title).append(" | Meaning |\n|---|---|\n");
      terms.forEach(t -> text.append("| %s | %s |\n".formatted(name.apply(t.name()), t.meaning())));
    }
  }
}
