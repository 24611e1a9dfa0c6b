package io.moraine.cli.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Channel;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.PendingFile;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.format.scan.ParquetExport;
import io.moraine.format.storage.WarehouseException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/**
 * Streams generic records to where the options say, in bounded memory. Call {@link #finish} after
 * the last row: closing without it means failure, and leaves no file.
 */
public final class RowPrinter implements AutoCloseable {
  private final Output output;
  private final String destination;
  private final Deque<Closeable> resources = new ArrayDeque<>();
  private Output text;
  private @Nullable PendingFile file;
  private @Nullable Layout layout;
  private long rows;

  private RowPrinter(Output output, String destination) {
    this.output = output;
    this.text = output;
    this.destination = destination;
  }

  /** A record's values are taken by position, and named by the schema. */
  public static RowPrinter open(RowOptions options, Output output, Schema schema) {
    options.check(output);
    var printer = new RowPrinter(output, requireNonNullElse(options.file, "the output"));
    try {
      printer.layout = printer.layout(options, schema);
      return printer;
    } catch (IOException | InvalidPathException e) {
      printer.close();
      throw printer.cannotWrite(e);
    }
  }

  /** Prints and finishes. It stops taking rows when nobody reads any more. */
  public static void printAll(
      RowOptions options, Output output, Schema schema, Iterator<Record> rows) {
    try (RowPrinter printer = open(options, output, schema)) {
      while (printer.isOpen() && rows.hasNext()) {
        printer.print(rows.next());
      }
      printer.finish();
    }
  }

  /** False once the reader has gone, as {@code head} does, or the disk is full. */
  public boolean isOpen() {
    return text.isOpen();
  }

  public void print(Record row) {
    print(row, Style.PLAIN);
  }

  /** The style colours the row in a table on a terminal. */
  public void print(Record row, Style style) {
    try {
      requireNonNull(layout).row(row, style);
      rows++;
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw cannotWrite(e);
    }
  }

  /** Shows the rows so far, as before a wait. This fixes a table's widths. */
  public void flush() {
    requireNonNull(layout).flush();
    text.flush();
  }

  /** Ends the output. A file takes its name now, and is reported as the command's result. */
  public void finish() {
    try {
      Layout ending = requireNonNull(layout);
      layout = null;
      ending.end();
      if (file != null) {
        Optional<IOException> lost = text.equals(output) ? Optional.empty() : text.finish();
        if (lost.isPresent()) {
          throw lost.get();
        }
        file.keepPermissions();
        file.publishReplacing();
        output.resultLine(
            new TreeMap<>(Map.of("file", destination, "rows", rows)),
            "Wrote ",
            Words.count(rows, "row"),
            " to ",
            destination);
      }
    } catch (IOException | UncheckedIOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public void close() {
    if (layout != null) {
      resources.push(layout::abandon);
      layout = null;
    }
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (IOException | RuntimeException e) {
        // The rows are published already, or another failure is on its way to the user.
      }
    }
  }

  private Layout layout(RowOptions options, Schema schema) throws IOException {
    RowFormat format = options.format();
    if (options.file != null) {
      file = PendingFile.of(Path.of(options.file));
      resources.push(file);
      if (format == RowFormat.PARQUET) {
        return new ParquetLayout(new ParquetExport(file.path(), schema));
      }
      OutputStream stream = Files.newOutputStream(file.path());
      resources.push(stream);
      var channel = new Channel(stream, Channel.Colour.OFF);
      text = new Output(channel, channel, Output.Format.TEXT);
    } else if (output.isJson()) {
      return new JsonLayout(output, schema);
    }
    return switch (format) {
      case CSV ->
          new CsvLayout(
              text,
              schema,
              options.escapeFormulas ? CsvLayout.Formulas.ESCAPED : CsvLayout.Formulas.KEPT);
      case JSONL -> new JsonLinesLayout(text, schema);
      default -> new TableLayout(text, schema);
    };
  }

  private Failure cannotWrite(Exception cause) {
    return new Failure(
        "STORAGE_FAILURE",
        String.valueOf(new WarehouseException("write", destination, cause).getMessage()),
        null);
  }
}
