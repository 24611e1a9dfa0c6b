package io.moraine.cli.rows;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Output;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that prints rows. */
public final class RowOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table, csv, jsonl or parquet. Default: by the name of --output, else table.")
  @Nullable String format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the rows to this file. It is replaced only when all are written.")
  @Nullable String file;

  @Option(
      names = "--escape-formulas",
      description =
          "In CSV, put an apostrophe before text that a spreadsheet would run as a formula.")
  boolean escapeFormulas;

  /** Whether the user gave any of these options. */
  public boolean isGiven() {
    return format != null || file != null || escapeFormulas;
  }

  /** Whether the rows go to standard output as a table, for a person to read. */
  public boolean isTable(Output output) {
    return file == null && !output.isJson() && format() == RowFormat.TABLE;
  }

  /** Refuses options that do not go together. Call it before any slow work. */
  public void check(Output output) {
    RowFormat chosen = format();
    if (file == null && chosen == RowFormat.PARQUET) {
      throw Failure.usage("Parquet needs a file", "Add -o FILE.");
    } else if (file == null && format != null && output.isJson()) {
      throw Failure.usage(
          "--json and --format both choose what standard output gets", "Drop one, or add -o FILE.");
    } else if (escapeFormulas && chosen != RowFormat.CSV) {
      throw Failure.usage("--escape-formulas applies only to CSV", "Add --format csv.");
    }
  }

  RowFormat format() {
    if (format != null) {
      return RowFormat.named(format);
    }
    return file == null ? RowFormat.TABLE : RowFormat.ofFile(file);
  }
}
