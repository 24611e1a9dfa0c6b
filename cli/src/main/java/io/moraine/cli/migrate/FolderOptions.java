package io.moraine.cli.migrate;

import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.iceberg.StorageOptions;
import java.time.DateTimeException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the imports of a Parquet folder and of a Delta table both take. */
final class FolderOptions {
  @Parameters(index = "0", paramLabel = "FOLDER")
  String folder = "";

  @Option(
      names = "--table",
      required = true,
      paramLabel = "TABLE",
      description = "The table to create, or the one that an earlier import of FOLDER created.")
  String table = "";

  @Option(names = "--dry-run", description = "Read and check all, and commit nothing.")
  boolean dryRun;

  @Option(
      names = "--skip-unreadable",
      description = "Leave out the files that cannot be imported. The next run tries them again.")
  boolean skipUnreadable;

  @Option(
      names = "--timezone",
      paramLabel = "ZONE",
      description = "The zone of timestamps in partitions that name none, such as UTC.")
  @Nullable String zone;

  @Mixin MessageOption message = new MessageOption();
  @Mixin StorageOptions storage = new StorageOptions();

  @Nullable ZoneId zone() {
    try {
      return zone == null ? null : ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw Failure.usage(
          "--timezone %s is not known".formatted(zone),
          "Give one such as UTC, +02:00 or Europe/Paris.");
    }
  }
}
