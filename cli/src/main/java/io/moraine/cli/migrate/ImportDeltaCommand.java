package io.moraine.cli.migrate;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.format.delta.DeltaLog;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine import delta}. */
@Command(
    name = "delta",
    header = "Make a table of the latest version of a Delta Lake table.",
    customSynopsis = "FOLDER --table TABLE [OPTIONS]",
    description = {
      "FOLDER is on disk or in S3, inside one of the server's --allow-location roots. Its files"
          + " stay where they are, so do not VACUUM the Delta table afterwards.",
      "Run it again to follow the Delta table's later writes and changes of columns."
    },
    footer = {"moraine import delta s3://lake/orders --table sales.orders --dry-run"})
final class ImportDeltaCommand implements Subcommand {
  @Mixin FolderOptions options = new FolderOptions();

  @Override
  public void run(Context context) {
    new FolderImporting(context, options).run(DeltaLog::read, Map.of(), Set.of());
  }
}
