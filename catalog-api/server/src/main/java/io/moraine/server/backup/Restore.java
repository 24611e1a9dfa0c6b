package io.moraine.server.backup;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupReader;
import io.moraine.client.backup.BackupSummary;
import io.moraine.client.backup.BadBackupException;
import io.moraine.client.backup.BadBackupException.Reason;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.gc.WarehouseClaim;
import io.moraine.server.records.Database;
import io.moraine.server.records.EmbeddedDatabase;
import io.moraine.server.records.Migrations;
import io.moraine.server.records.PostgresCatalog;
import io.moraine.server.startup.DataFolder;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.postgres.PostgresUrl;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.StorageException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** Builds a catalog from a backup. It reads the file twice: first to check it, then to copy. */
final class Restore {
  private final Path file;
  private final Migrations migrations;

  private interface Filling {
    void fill(BackupReader reader) throws IOException;
  }

  Restore(Path file, Migrations migrations) {
    this.file = file;
    this.migrations = migrations;
  }

  BackupSummary into(Path data) {
    DataFolder.checkHoldsNoStore(data);
    return run(
        reader ->
            DataFolder.restore(
                data,
                reader.header().storeVersion(),
                (store, records) -> copy(reader, store, records)),
        "the disk has room");
  }

  BackupSummary into(PostgresUrl url) {
    return run(
        reader ->
            PostgresCatalog.restore(
                url,
                reader.header(),
                migrations,
                (storage, database) -> {
                  if (reader.header().schemaVersion() == 0) {
                    reader.readBlocks(block -> StoreBlocks.load(block, storage));
                  } else {
                    copyWithRows(reader, storage, database);
                  }
                  WarehouseClaim.disown(storage);
                }),
        "the database can be written (MORAINE_DATABASE_PASSWORD gives its password)");
  }

  private BackupSummary run(Filling filling, String need) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw refusal("it is not a regular file")
          .withHint(
              "Name the file that `moraine admin backup` wrote. A pipe cannot be read twice.");
    }
    try (FileChannel backup = FileChannel.open(file)) {
      BackupSummary summary = open(backup).check();
      filling.fill(open(backup));
      return summary;
    } catch (BadBackupException e) {
      throw refusal(String.valueOf(e.getMessage())).withHint(nextStep(e.reason()));
    } catch (NoSuchFileException e) {
      throw refusal("there is no such file");
    } catch (AccessDeniedException e) {
      throw refusal("permission denied").withHint("Only its owner can read a backup.");
    } catch (IOException | StorageException e) {
      throw storageFailure(e, need);
    } catch (CatalogException e) {
      // The database's own hint is for a server.
      throw e.code() == ErrorCode.STORAGE_FAILURE ? storageFailure(e, need) : e;
    }
  }

  private CatalogException storageFailure(Exception cause, String need) {
    return refusal(String.valueOf(cause.getMessage()))
        .withCode(ErrorCode.STORAGE_FAILURE)
        .withHint("See that the file can be read and that %s, then restore again.".formatted(need));
  }

  private BackupReader open(FileChannel backup) throws IOException {
    var reader = new BackupReader(Channels.newInputStream(backup.position(0)));
    BackupHeader header = reader.header();
    checkVersion("store format", header.storeVersion(), VersionStore.FORMAT_VERSION);
    checkVersion("schema", header.schemaVersion(), migrations.latest());
    return reader;
  }

  private static void checkVersion(String what, int found, int known) throws BadBackupException {
    if (found > known) {
      throw new BadBackupException(
          Reason.NEWER,
          "it is from a newer Moraine: it has %s %d, and this version reads up to %d"
              .formatted(what, found, known));
    }
  }

  private void copy(BackupReader reader, Path store, Path records) throws IOException {
    int schema = reader.header().schemaVersion();
    try (Storage storage = RocksStorage.open(store)) {
      if (schema == 0) {
        reader.readBlocks(block -> StoreBlocks.load(block, storage));
      } else {
        copyWithRows(reader, storage, EmbeddedDatabase.create(records, migrations.upTo(schema)));
        // Opening it runs the migrations that came after the backup.
        EmbeddedDatabase.open(records, migrations);
      }
      WarehouseClaim.disown(storage);
    }
  }

  private static void copyWithRows(BackupReader reader, Storage storage, Database database)
      throws IOException {
    try (Connection rows = database.connect()) {
      rows.setAutoCommit(false);
      RowBlocks.clear(rows);
      reader.readBlocks(
          block -> {
            try {
              switch (block.kind()) {
                case RECORDS -> StoreBlocks.load(block, storage);
                case ROWS -> RowBlocks.loadRows(block, rows);
                case SEQUENCES -> RowBlocks.loadSequences(block, rows);
              }
              rows.commit();
            } catch (SQLException e) {
              throw database.failure(e);
            }
          });
      database.sync();
    } catch (SQLException e) {
      throw database.failure(e);
    }
  }

  private CatalogException refusal(String reason) {
    return CatalogException.invalid("Cannot restore %s: %s".formatted(file, reason));
  }

  private static String nextStep(Reason reason) {
    return switch (reason) {
      case FOREIGN ->
          "Name the file that `moraine admin backup` wrote. If it was compressed or encrypted"
              + " since, undo that first.";
      case TRUNCATED, DAMAGED -> "Use another copy of it, or an earlier backup.";
      case ABANDONED -> "Use another backup.";
      case NEWER -> "Upgrade Moraine.";
    };
  }
}
