package io.moraine.cli.history;

import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Output;
import io.moraine.cli.rows.RowOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that show changed rows. */
final class ChangeOptions {
  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description =
          "Show a removed and an added row with the same value here as one changed row."
              + " Repeatable, or with commas. Default: the table's identifier fields.")
  List<String> key = new ArrayList<>();

  @Option(names = "--no-key", description = "Show rows only as added and removed.")
  boolean noKey;

  @Option(
      names = {"-n", "--max-count"},
      paramLabel = "COUNT",
      description = "Show at most this many rows of a table. A changed row counts once.")
  @Nullable Long maxCount;

  @Mixin RowOptions rows = new RowOptions();
  @Mixin StorageOptions storage = new StorageOptions();

  boolean isGiven() {
    return !key.isEmpty() || noKey || maxCount != null || rows.isGiven();
  }

  long limit() {
    return maxCount == null ? Long.MAX_VALUE : maxCount;
  }

  void check(Output output, boolean countsOnly) {
    if (noKey && !key.isEmpty()) {
      throw Failure.usage("--key and --no-key contradict each other", "Drop one.");
    } else if (limit() < 0) {
      throw Failure.usage("-n cannot be negative", "Leave it out to see everything.");
    } else if (countsOnly && (rows.isGiven() || maxCount != null)) {
      throw Failure.usage(
          "--stat shows no rows, so --format, --output and -n do not apply",
          "For counts that a program reads, add --json.");
    }
    rows.check(output);
  }

  void checkForManyTables(Output output, boolean countsOnly) {
    if (!key.isEmpty()) {
      throw Failure.usage("--key names the columns of one table", "Add --table TABLE.");
    } else if (!countsOnly && !rows.isTable(output)) {
      throw Failure.usage("Rows for a program come from one table", "Add --table TABLE.");
    }
  }
}
