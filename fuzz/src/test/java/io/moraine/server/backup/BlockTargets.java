package io.moraine.server.backup;

import static io.moraine.fuzz.Oracles.expect;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupReader;
import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.Block;
import io.moraine.fuzz.MemoryStorage;
import io.moraine.fuzz.Target;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.storage.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The blocks of a backup, as a restore loads them into a store and a database. */
public final class BlockTargets {
  private static final String DATABASE =
      """
      create sequence ids;
      create table cells (id bigint primary key, ok boolean, name text, bits bytea, ratio double precision);
      insert into cells values (1, true, 'größe', X'00ff', 0.5), (-2, null, null, null, null);
      """;

  private BlockTargets() {}

  private interface Loader {
    void load(Block block) throws SQLException;
  }

  public static Target all(MemoryStorage store) {
    try {
      Connection database =
          DriverManager.getConnection("jdbc:h2:mem:;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE");
      try (Statement statement = database.createStatement()) {
        statement.execute(DATABASE);
      }
      List<Block> blocks = blocksOf(store, database);
      RowBlocks.clear(database);
      database.setAutoCommit(false);
      return Target.anyOf(
          List.of(
              loading(
                  blocks,
                  Block.Kind.RECORDS,
                  block -> StoreBlocks.load(block, new MemoryStorage())),
              loading(
                  blocks, Block.Kind.SEQUENCES, block -> RowBlocks.loadSequences(block, database)),
              loading(
                  blocks,
                  Block.Kind.ROWS,
                  block -> {
                    database.rollback();
                    RowBlocks.loadRows(block, database);
                  })));
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<Block> blocksOf(MemoryStorage store, Connection database)
      throws IOException, SQLException {
    var bytes = new ByteArrayOutputStream();
    var out = new BackupWriter(bytes);
    out.begin(
        new BackupHeader(BackupHeader.FORMAT_VERSION, Instant.EPOCH, 1, 1, "file:///w", List.of()));
    try (Snapshot snapshot = store.snapshot()) {
      out.end(StoreBlocks.write(snapshot, out), RowBlocks.write(database, out));
    }
    List<Block> blocks = new ArrayList<>();
    new BackupReader(new ByteArrayInputStream(bytes.toByteArray())).readBlocks(blocks::add);
    return blocks;
  }

  private static Target loading(List<Block> blocks, Block.Kind kind, Loader loader) {
    List<byte[]> seeds =
        blocks.stream().filter(block -> block.kind() == kind).map(Block::body).toList();
    expect(!seeds.isEmpty(), "the sample has blocks of each kind");
    return new Target(
        seeds,
        body -> {
          try {
            loader.load(new Block(kind, body));
            return true;
          } catch (CorruptRecordException | SQLException e) {
            return false;
          }
        });
  }
}
