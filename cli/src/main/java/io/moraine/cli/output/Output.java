package io.moraine.cli.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.core.util.Separators.Spacing;
import io.moraine.client.api.ApiJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Results go to standard output, as text or as one JSON document. Hints, warnings and errors for
 * people go to standard error.
 */
public final class Output {
  /** The form of results and errors. */
  public enum Format {
    TEXT,
    JSON
  }

  /** A status that wrapped could not be overwritten, and terminals have at least 80 columns. */
  private static final int MAX_PROGRESS_WIDTH = 79;

  private final Channel out;
  private final Channel err;
  private final Format format;
  private int progressWidth;
  private boolean isInsideJson;

  public Output(Channel out, Channel err, Format format) {
    this.out = out;
    this.err = err;
    this.format = format;
  }

  public boolean isJson() {
    return format == Format.JSON;
  }

  /** Prints a command's result: the value with {@code --json}, and otherwise the text. */
  public void result(Object value, Runnable text) {
    if (isJson()) {
      json(value);
    } else {
      text.run();
    }
  }

  /** A result whose text is one line. */
  public void resultLine(Object value, Object... parts) {
    result(value, () -> line(parts));
  }

  /** Prints a list as it arrives, and stops fetching it when nobody reads any more. */
  public <T> void results(Stream<T> items, Consumer<T> text) {
    if (isJson()) {
      json(items.toList());
    } else {
      items.takeWhile(item -> out.isOpen()).forEachOrdered(text);
    }
  }

  /** The parts are those of {@link Line#of}. */
  public synchronized void line(Object... parts) {
    clearProgress();
    out.print(Line.of(parts));
  }

  public void lines(List<Line> lines) {
    lines.forEach(this::line);
  }

  /** A line for a program: exact in a file or a pipe, with controls spelled out on a terminal. */
  public synchronized void dataLine(String text) {
    clearProgress();
    out.printVerbatim((out.isTerminal() ? Escapes.visible(text) : text) + "\n");
  }

  /** A piece of JSON. Its control characters become escapes that mean the same. */
  public synchronized void jsonText(String json) {
    clearProgress();
    out.printVerbatim(Escapes.visibleJson(json));
  }

  /** Makes the next result the last value of the object that {@link #jsonText} left open. */
  public synchronized void endJsonWithNextResult(String upToTheValue) {
    jsonText(upToTheValue);
    isInsideJson = true;
  }

  /** Whether anybody still reads standard output. */
  public boolean isOpen() {
    return out.isOpen();
  }

  public synchronized void flush() {
    out.flush();
  }

  /** Shows a status on standard error if that is a terminal, until any other output. */
  public synchronized void progress(Object... parts) {
    Line status = Line.of(parts).cut(MAX_PROGRESS_WIDTH);
    if (status.isEmpty()) {
      clearProgress();
    } else if (err.isTerminal()) {
      String rest = " ".repeat(Math.max(0, progressWidth - status.width()));
      out.flush();
      err.printVerbatim("\r" + err.styled(status) + rest);
      err.flush();
      progressWidth = status.width();
    }
  }

  public synchronized void clearProgress() {
    if (progressWidth > 0) {
      err.printVerbatim("\r" + " ".repeat(progressWidth) + "\r");
      err.flush();
      progressWidth = 0;
    }
  }

  /** A line on standard error, where it does not disturb a program that reads the result. */
  public synchronized void note(Object... parts) {
    clearProgress();
    out.flush();
    err.print(Line.of(parts));
    err.flush();
  }

  public void hint(Object... parts) {
    note(Style.HINT.of("hint:"), " ", Line.of(parts));
  }

  public void warning(Object... parts) {
    note(Style.WARNING.of("warning:"), " ", Line.of(parts));
  }

  public void error(Object... parts) {
    note(Style.ERROR.of("error:"), " ", Line.of(parts));
  }

  /** Writes what is buffered, and returns the reason if the result could not be written. */
  public synchronized Optional<IOException> finish() {
    clearProgress();
    out.flush();
    return out.failure();
  }

  private synchronized void json(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Spacing.AFTER)
            .withArrayEmptySeparator("")
            .withObjectEmptySeparator("");
    var indenter = new DefaultIndenter("  ", "\n");
    var layout =
        new DefaultPrettyPrinter(separators)
            .withArrayIndenter(indenter)
            .withObjectIndenter(indenter);
    try {
      String json = ApiJson.newMapper().writer(layout).writeValueAsString(value);
      jsonText(isInsideJson ? json.replace("\n", "\n  ") + "\n}\n" : json + "\n");
      isInsideJson = false;
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
