package io.moraine.cli.query;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.rows.RowOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine cat}. */
@Command(
    name = "cat",
    header = "Print the rows of a table.",
    customSynopsis = "TABLE [--where CONDITION] [--columns NAMES] [-n COUNT]",
    description = {
      "Rows come oldest file first, with all deletes applied. TABLE@REV reads another revision,"
          + " and TABLE.snapshots, TABLE.files or TABLE.partitions reads Iceberg's metadata.",
      "A condition compares columns with constants by =, <>, <, <=, >, >=, IN, BETWEEN and IS NULL,"
          + " under AND, OR and NOT. Files that cannot match are not read."
    },
    footer = {
      "moraine cat sales.orders -n 10",
      "moraine cat sales.orders@main~1 --where 'amount > 100' --columns id,amount",
      "moraine cat sales.orders -o orders.parquet"
    })
public final class CatCommand implements Subcommand {
  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Only the rows for which this holds.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      split = ",",
      description = "Only these columns, in this order, with commas between them.")
  List<String> columns = new ArrayList<>();

  @Mixin MaxCount count = new MaxCount();
  @Mixin RowOptions rows = new RowOptions();
  @Mixin StorageOptions storage = new StorageOptions();

  @Override
  public void run(Context context) {
    rows.check(context.output());
    Reads.cat(this, context);
  }
}
