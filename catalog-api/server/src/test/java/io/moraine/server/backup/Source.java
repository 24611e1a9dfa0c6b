package io.moraine.server.backup;

import io.moraine.client.backup.BackupWriter;
import io.moraine.server.records.Database;
import io.moraine.server.records.EmbeddedDatabase;
import io.moraine.server.records.Migrations;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A real store and a real database, without a server around them. */
record Source(Storage storage, Database database) implements AutoCloseable {
  static final Migrations ZOO = new Migrations("db/zoo", 1);
  static final Clock CLOCK = Clock.fixed(Instant.parse("2026-03-01T12:00:00Z"), ZoneOffset.UTC);

  /** Its database is made at once. */
  static Source create(Path data, Migrations migrations) {
    EmbeddedDatabase.create(data.resolve("records"), migrations);
    return open(data, migrations);
  }

  static Source open(Path data, Migrations migrations) {
    return new Source(
        RocksStorage.open(data.resolve("store")),
        EmbeddedDatabase.open(data.resolve("records"), migrations));
  }

  void put(Space space, String key, Bytes value) {
    storage.publish(List.of(), List.of(new Write(space, Bytes.utf8(key), value)));
  }

  /** The rows of any result, with {@code |} between their values. */
  List<String> sql(String text) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(text)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  Backup backup() {
    return new Backup(storage, database, "s3://lake/w", List.of("file:///raw"), CLOCK);
  }

  byte[] backupBytes() throws IOException {
    var out = new ByteArrayOutputStream();
    backup().writeTo(new BackupWriter(out));
    return out.toByteArray();
  }

  @Override
  public void close() {
    storage.close();
  }
}
