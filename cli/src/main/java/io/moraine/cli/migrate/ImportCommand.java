package io.moraine.cli.migrate;

import picocli.CommandLine.Command;

/** {@code moraine import}. */
@Command(
    name = "import",
    header = "Bring tables in from another catalog or format, without copying data.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "The tables go on reading the source's files, so turn the source's own clean-up off.",
    footer = {
      "moraine import iceberg https://catalog.example.com/api --dry-run",
      "moraine import nessie http://localhost:19120/api/v2",
      "moraine import parquet s3://lake/events --table web.events",
      "moraine import delta s3://lake/orders --table sales.orders"
    },
    subcommands = {
      ImportIcebergCommand.class,
      ImportNessieCommand.class,
      ImportParquetCommand.class,
      ImportDeltaCommand.class
    })
public final class ImportCommand {
  static final String NOTHING_IMPORTED = "Nothing was imported, because of:";
  static final String CLEAN_UP_WARNING =
      "These tables read the source's files. Turn off its snapshot expiry and garbage collection.";
}
