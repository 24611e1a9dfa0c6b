package io.moraine.cli.migrate;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.format.folder.HiveFolder;
import io.moraine.format.folder.HiveFolder.PlainFolders;
import io.moraine.format.folder.ImportRequest.Flag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code moraine import parquet}. */
@Command(
    name = "parquet",
    header = "Make a table of a folder of Parquet files, with its Hive partitions.",
    customSynopsis = "FOLDER --table TABLE [OPTIONS]",
    description = {
      "FOLDER is on disk or in S3, inside one of the server's --allow-location roots. Its files"
          + " stay where they are, and are never changed or deleted.",
      "Run it again to add new files, and to take out those that are gone."
    },
    footer = {
      "moraine import parquet s3://lake/events --table web.events --dry-run",
      "moraine import parquet /data/people --table crm.people --type zip=string"
    })
final class ImportParquetCommand implements Subcommand {
  @Mixin FolderOptions options = new FolderOptions();

  @Option(
      names = "--type",
      paramLabel = "COLUMN=TYPE",
      description = "The type of a partition column, in place of the inferred one. Repeatable.")
  List<String> types = new ArrayList<>();

  @Option(names = "--recursive", description = "Also enter folders that are not named KEY=VALUE.")
  boolean recursive;

  @Option(
      names = "--forget-missing",
      description =
          "Go on where a file is gone that the table has since rewritten or deleted. The table's"
              + " rows stay.")
  boolean forgetMissing;

  @Override
  public void run(Context context) {
    Map<String, String> stated = new LinkedHashMap<>();
    for (String pair : types) {
      int equals = pair.lastIndexOf('=');
      if (equals < 1) {
        throw Failure.usage(
            "--type takes COLUMN=TYPE, not " + pair, "For example: --type zip=string");
      }
      stated.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    new FolderImporting(context, options)
        .run(
            folder -> HiveFolder.read(folder, recursive ? PlainFolders.ENTER : PlainFolders.REFUSE),
            stated,
            forgetMissing ? Set.of(Flag.FORGET_MISSING) : Set.of());
  }
}
