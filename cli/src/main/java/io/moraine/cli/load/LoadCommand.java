package io.moraine.cli.load;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.table.LayoutOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine load}. */
@Command(
    name = "load",
    header = "Load CSV, TSV, JSON or Parquet files into a table, in one commit.",
    customSynopsis = "TABLE FILE... [OPTIONS]",
    description = {
      "A FILE may be packed with gzip, be a folder, or be - for standard input. The table and its"
          + " namespace are created if needed, with types that hold every value. An existing"
          + " table's columns are matched by name.",
      "Encoding, delimiter, header, decimal mark and date order are found from the files. What they"
          + " leave ambiguous is refused, with the option that settles it."
    },
    footer = {
      "moraine load sales.orders orders.csv --partition-by 'month(ts)' --key id",
      "moraine load sales.orders exports/may --mode overwrite-partitions",
      "curl -s https://example.com/events.jsonl | moraine load web.events - --evolve"
    })
public final class LoadCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description =
          "append (the default), overwrite, or overwrite-partitions: those that the files have rows"
              + " for.")
  String mode = "append";

  @Option(names = "--evolve", description = "Add the columns that the table lacks.")
  boolean evolve;

  @Option(names = "--ignore-extra", description = "Leave out the columns that the table lacks.")
  boolean ignoreExtra;

  @Option(names = "--allow-empty", description = "Commit even if the files have no rows.")
  boolean allowEmpty;

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "The type of a new column, in place of the inferred one. Repeatable.")
  List<String> types = new ArrayList<>();

  @Mixin LayoutOptions layout = new LayoutOptions();
  @Mixin MessageOption message = new MessageOption();
  @Mixin FileOptions reading = new FileOptions();
  @Mixin StorageOptions storage = new StorageOptions();

  @Override
  public void run(Context context) {
    new Loading(this, context).run();
  }
}
