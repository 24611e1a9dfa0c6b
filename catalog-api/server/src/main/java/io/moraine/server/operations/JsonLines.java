package io.moraine.server.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;

/**
 * Turns what goes to standard error past the logger, such as the reason for a refused start or a
 * library's warning, into lines of the JSON log.
 */
final class JsonLines extends OutputStream {
  private static final String LOGGED_LINE = "{\"timestamp\":";

  private final PrintStream out;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  private JsonLines(PrintStream out) {
    this.out = out;
  }

  static void takeOverStandardError() {
    System.setErr(new PrintStream(new JsonLines(System.err), true, UTF_8));
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    int start = offset;
    for (int at = offset; at < offset + length; at++) {
      if (bytes[at] == '\n') {
        line.write(bytes, start, at - start);
        endLine();
        start = at + 1;
      }
    }
    line.write(bytes, start, offset + length - start);
  }

  private void endLine() {
    String text = line.toString(UTF_8);
    line.reset();
    if (!text.isBlank()) {
      out.writeBytes(
          ((text.startsWith(LOGGED_LINE) ? text : wrapped(text)) + "\n").getBytes(UTF_8));
      out.flush();
    }
  }

  private static String wrapped(String text) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("timestamp", Instant.now().toString())
        .put("loggerName", "stderr")
        .put("level", text.startsWith("error: ") || text.startsWith("hint: ") ? "ERROR" : "WARN")
        .put("message", text)
        .toString();
  }
}
