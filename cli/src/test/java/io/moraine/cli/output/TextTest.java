package io.moraine.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.ApiJson;
import io.moraine.testkit.ChildProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  private static final String HOSTILE = "a\033[2J\n\u009b\u202e\177b";

  @Test
  void spellsOutControlCharacters() {
    assertThat(Style.ADDED.of(HOSTILE).coloured())
        .isEqualTo("\033[32ma\\u001b[2J\\n\\u009b\\u202e\\u007fb\033[m");
    assertThat(Line.of("größe 表 🧊")).hasToString("größe 表 🧊");
  }

  @Test
  void jsonKeepsTheValueWithoutRawControlCharacters() throws IOException {
    var bytes = new ByteArrayOutputStream();
    var channel = new Channel(bytes, Channel.Colour.ON);
    var output = new Output(channel, channel, Output.Format.JSON);

    output.result(HOSTILE, () -> {});

    assertThat(output.finish()).isEmpty();
    assertThat(bytes.toString(UTF_8)).matches("[ -~]+\n");
    assertThat(ApiJson.newMapper().readValue(bytes.toByteArray(), String.class)).isEqualTo(HOSTILE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a b",
        "it's",
        "$(echo x)",
        "`a`.b",
        "~",
        "a;b|c",
        "{a,b}",
        "#",
        "\t'\\!1",
        "a\nb"
      })
  void aShellReadsAQuotedWordBack(String text) {
    String script = "printf '[%s]' " + Escapes.shellWord(text);

    assertThat(ChildProcess.run(List.of("bash", "-c", script), Map.of()).out())
        .isEqualTo("[" + text + "]");
  }

  @Test
  void quotesOnlyWhatNeedsIt() {
    assertThat(Words.command(List.of("merge", "etl/größe~1", "-m", "two words")))
        .isEqualTo("moraine merge etl/größe~1 -m 'two words'");
  }

  @Test
  void alignsByWhatATerminalShows() {
    Grid grid = new Grid().alignRight(1).row("表表", 1, "x").row(Style.STRONG.of("e\u0301"), 100, "");

    assertThat(grid.lines()).map(Line::toString).containsExactly("表表    1  x", "e\u0301     100");
  }

  @Test
  void fillsABarNoFurtherThanItsEnd() {
    assertThat(Words.bar(0.26)).isEqualTo("[#####               ]");
    assertThat(Words.bar(1.5)).isEqualTo("[####################]");
  }

  @Test
  void spellsAmounts() {
    assertThat(LongStream.of(0, 999, 1000, -123_456, 1_234_567).mapToObj(Words::number))
        .containsExactly("0", "999", "1,000", "-123,456", "1,234,567");
    assertThat(LongStream.of(1023, 1536, (1 << 20) - 1, Long.MAX_VALUE).mapToObj(Words::bytes))
        .containsExactly("1023 B", "1.5 KiB", "1.0 MiB", "8.0 EiB");
  }
}
