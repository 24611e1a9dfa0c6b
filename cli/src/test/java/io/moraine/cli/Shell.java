package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.cli.command.Environment;
import io.moraine.cli.output.Channel;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ApiJson;
import io.moraine.testkit.Exit;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs the CLI in this JVM, and keeps a transcript of all that a terminal would show. */
final class Shell {
  private final Map<String, String> variables = new HashMap<>();
  private final StringBuilder transcript = new StringBuilder();
  private Channel.Colour colour = Channel.Colour.OFF;

  Shell(URI server, Path state) {
    variables.put("MORAINE_URL", server.toString());
    variables.put("MORAINE_AUTHOR", "operator");
    variables.put("XDG_STATE_HOME", state.toString());
  }

  /** A shell whose URL is refused before anything is sent. */
  static Shell withoutServer(Path state) {
    return new Shell(URI.create("none"), state);
  }

  Shell export(String name, String value) {
    variables.put(name, value);
    return this;
  }

  Shell coloured() {
    colour = Channel.Colour.ON;
    return this;
  }

  /** Splits the line at spaces; further arguments stay whole. */
  Exit run(String line, String... more) {
    List<String> arguments = new ArrayList<>(Pattern.compile(" ").splitAsStream(line).toList());
    arguments.addAll(List.of(more));
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    transcript.append("$ ").append(Words.command(arguments)).append('\n');
    int code = run(arguments, shown(out), shown(err));
    if (code != 0) {
      transcript.append("exit ").append(code).append('\n');
    }
    return new Exit(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** As {@link #run(String, String...)}, and fails unless the command succeeds. */
  Exit succeed(String line, String... more) {
    Exit exit = run(line, more);
    assertThat(exit.code()).as(exit.err()).isZero();
    return exit;
  }

  int run(List<String> arguments, OutputStream out, OutputStream err) {
    return new Cli(new Environment(variables), new Channel(out, colour), new Channel(err, colour))
        .run(arguments);
  }

  JsonNode json(String line) {
    try {
      return ApiJson.newMapper().readTree(run(line + " --json").out());
    } catch (JsonProcessingException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * All since the last call. Commits are numbered as they appear, as in {@code <c1>}, and whatever
   * else differs from run to run is replaced.
   */
  String transcript() {
    List<String> commits = new ArrayList<>();
    String text =
        transcript
            .toString()
            .replaceAll("http://127.0.0.1:\\d+", "<url>")
            .replaceAll("/\\S+\\.parquet", "<file>")
            .replaceAll("file:/[^\\s\"]+", "<location>")
            .replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "<uuid>")
            .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "<time>");
    transcript.setLength(0);
    return Pattern.compile("\\b(\\p{XDigit}{12})(\\p{XDigit}{52})?\\b")
        .matcher(text)
        .replaceAll(
            id -> {
              if (!commits.contains(id.group(1))) {
                commits.add(id.group(1));
              }
              return "<c" + (commits.indexOf(id.group(1)) + 1) + ">";
            })
        .replaceAll("\\b\\d{15,19}\\b", "<snapshot>");
  }

  private OutputStream shown(ByteArrayOutputStream kept) {
    return new OutputStream() {
      @Override
      public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        kept.write(bytes, offset, length);
        transcript.append(new String(bytes, offset, length, UTF_8));
      }
    };
  }
}
