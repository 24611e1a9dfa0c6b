package io.moraine.server.backup;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupSummary;
import io.moraine.format.storage.Locations;
import io.moraine.format.text.Phrases;
import io.moraine.versionstore.postgres.PostgresUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a restore did, and what is left for the user to do.
 *
 * @param data the folder, unless it filled a database
 * @param time when the backup was taken
 * @param serve the arguments of {@code moraine} that serve the restored catalog
 */
record RestoreReport(
    @Nullable String data,
    @Nullable String database,
    Instant time,
    long records,
    long rows,
    String warehouse,
    List<String> serve,
    List<String> warnings) {

  static RestoreReport of(BackupSummary backup, Path data) {
    return of(backup, data.toString(), null);
  }

  static RestoreReport of(BackupSummary backup, PostgresUrl url) {
    return of(backup, null, url.withoutSecrets());
  }

  private static RestoreReport of(
      BackupSummary backup, @Nullable String data, @Nullable String database) {
    BackupHeader header = backup.header();
    String warehouse = header.warehouse();
    List<String> serve =
        new ArrayList<>(
            List.of(
                "serve",
                data == null ? "--database" : "--data",
                requireNonNullElse(data, database),
                "--warehouse",
                warehouse));
    header.allowedLocations().forEach(root -> serve.addAll(List.of("--allow-location", root)));
    List<String> warnings = new ArrayList<>();
    if (Locations.isLocal(warehouse) && !Files.isDirectory(folderOf(warehouse))) {
      warnings.add(
          "The warehouse %s is missing. A backup holds no files of tables, and tables name theirs by full path: put it back there."
              .formatted(folderOf(warehouse)));
    }
    return new RestoreReport(
        data, database, header.time(), backup.records(), backup.rows(), warehouse, serve, warnings);
  }

  String text() {
    return String.format(
        Locale.ROOT,
        """
        Restored the catalog of %s into %s (records: %,d, rows: %,d)

        Serve it on the same warehouse, with any --auth that it had%s:
          moraine %s
        Check that the files of its tables are there:
          moraine admin verify
        It collects no garbage yet. Once the original server is gone for good, this lets it, and
        frees what the original wrote after the backup:
          moraine gc --take-over
        """,
        time,
        Phrases.oneLine(requireNonNullElse(data, database)),
        records,
        rows,
        Locations.isLocal(warehouse) ? "" : ", adding the --io properties, which no backup holds",
        serve.stream().map(RestoreReport::shellWord).collect(Collectors.joining(" ")));
  }

  private static Path folderOf(String location) {
    return Path.of(Locations.normalize(location).substring("file://".length()));
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./:@+,=%-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
