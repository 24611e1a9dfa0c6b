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

  private final Channel out;
  private final Channel err;
  private final Format format;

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

  /** Prints a list as it arrives, and stops fetching it when nobody reads any more. */
  public <T> void results(Stream<T> items, Consumer<T> text) {
    if (isJson()) {
      json(items.toList());
    } else {
      items.takeWhile(item -> out.isOpen()).forEachOrdered(text);
    }
  }

  /** The parts are those of {@link Line#of}. */
  public void line(Object... parts) {
    out.print(Line.of(parts));
  }

  public void lines(List<Line> lines) {
    lines.forEach(out::print);
  }

  /** A line on standard error, where it does not disturb a program that reads the result. */
  public void note(Object... parts) {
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
  public Optional<IOException> finish() {
    out.flush();
    return out.failure();
  }

  private void json(Object value) {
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
      out.printVerbatim(Escapes.visibleJson(json) + "\n");
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
