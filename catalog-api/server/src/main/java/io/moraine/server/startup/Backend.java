package io.moraine.server.startup;

import io.moraine.core.error.CatalogException;
import io.moraine.server.records.Database;
import io.moraine.server.records.Migrations;
import io.moraine.server.records.PostgresCatalog;
import io.moraine.versionstore.postgres.PostgresStorage;
import io.moraine.versionstore.storage.Storage;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The version store and the relational records of one server, opened together.
 *
 * @param folder null for a catalog in PostgreSQL
 */
record Backend(Storage storage, Database database, @Nullable DataFolder folder)
    implements AutoCloseable {

  static Backend open(ServerSettings settings) {
    DatabaseSettings shared = settings.database();
    return shared == null
        ? embedded(settings.data())
        : postgres(shared, settings.catalog().warehouse());
  }

  private static Backend embedded(Path data) {
    DataFolder folder = DataFolder.open(data);
    try {
      Database database = folder.openDatabase();
      return new Backend(folder.openStore(), database, folder);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  private static Backend postgres(DatabaseSettings settings, String warehouse) {
    Database database =
        PostgresCatalog.open(
            settings.url(), Migrations.BUILT_IN, warehouse, settings.previousWarehouse());
    System.setProperty(
        "quarkus.datasource.jdbc.max-size", Integer.toString(settings.recordConnections()));
    return new Backend(
        new PostgresStorage(settings.url(), settings.storeConnections()), database, null);
  }

  CatalogException storeFailure(RuntimeException cause) {
    return folder == null ? CatalogException.from(cause) : DataFolder.storeFailure(cause);
  }

  @Override
  public void close() {
    try (folder) {
      storage.close();
    }
  }
}
