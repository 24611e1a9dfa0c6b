package io.moraine.server.backup;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupWriter;
import io.moraine.server.records.Database;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.storage.Snapshot;
import io.moraine.versionstore.storage.Storage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Writes out one point in the life of a catalog. Writers go on meanwhile. */
record Backup(
    Storage storage,
    Database database,
    String warehouse,
    List<String> allowedLocations,
    Clock clock) {

  void writeTo(BackupWriter out) throws IOException {
    Instant time = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    // A row is written after the commit or the move that it tells of. With the rows' snapshot taken
    // first, no check run names a missing commit and no webhook's cursor is past the reflog's end.
    try (Connection rows = database.snapshot();
        Snapshot records = storage.snapshot()) {
      out.begin(
          new BackupHeader(
              BackupHeader.FORMAT_VERSION,
              time,
              VersionStore.FORMAT_VERSION,
              rows == null ? 0 : database.schemaVersion(),
              warehouse,
              allowedLocations));
      long rowCount = 0;
      if (rows != null) {
        rowCount = RowBlocks.write(rows, out);
        // The database grows while it keeps old versions, and the larger part is yet to come.
        rows.rollback();
      }
      out.end(StoreBlocks.write(records, out), rowCount);
    } catch (SQLException e) {
      throw database.failure(e);
    }
  }
}
