package io.moraine.server.backup;

import static io.moraine.server.backup.RelationalSchema.quoted;

import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.Block;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The relational records as blocks: the rows of every table, and the state of every sequence. */
final class RowBlocks {
  private static final int ROWS_PER_FETCH = 100;

  private RowBlocks() {}

  /** Returns the number of rows. */
  static long write(Connection snapshot, BackupWriter out) throws IOException, SQLException {
    long rows = 0;
    for (String table : RelationalSchema.tables(snapshot)) {
      rows += writeTable(snapshot, table, out);
    }
    // Sequences stand outside transactions. Read now, each is past every id in the snapshot.
    var blocks = new BlockBuffer(out, Block.Kind.SEQUENCES, new Encoder());
    for (Map.Entry<String, Long> sequence : RelationalSchema.sequences(snapshot).entrySet()) {
      blocks.add(new Encoder().text(sequence.getKey()).number(sequence.getValue()));
    }
    blocks.finish();
    return rows;
  }

  private static long writeTable(Connection snapshot, String table, BackupWriter out)
      throws IOException, SQLException {
    try (Statement query = snapshot.createStatement()) {
      query.setFetchSize(ROWS_PER_FETCH);
      try (ResultSet rows = query.executeQuery("select * from " + quoted(table))) {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> names = new ArrayList<>();
        List<Cell> types = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
          names.add(columns.getColumnName(column));
          types.add(Cell.ofColumn(columns, column));
        }
        Encoder prefix = new Encoder().text(table).list(names, Encoder::text);
        var blocks = new BlockBuffer(out, Block.Kind.ROWS, prefix);
        while (rows.next()) {
          Encoder row = new Encoder();
          for (int column = 1; column <= types.size(); column++) {
            types.get(column - 1).encode(rows, column, row);
          }
          blocks.add(row);
        }
        return blocks.finish();
      }
    }
  }

  /** Removes the rows that migrations put into a new database: the backup has them too. */
  static void clear(Connection database) throws SQLException {
    List<String> tables = new ArrayList<>(RelationalSchema.tables(database));
    Collections.reverse(tables);
    for (String table : tables) {
      execute(database, "delete from " + quoted(table));
    }
  }

  static void loadRows(Block block, Connection database) throws SQLException {
    Decoder in = new Decoder(Bytes.wrap(block.body()), "block of rows");
    String table = quoted(in.text());
    List<String> columns = in.list(name -> quoted(name.text()));
    if (columns.isEmpty()) {
      // Such rows take no bytes, so nothing would bound their number.
      throw in.corrupt("has no columns");
    }
    String sql =
        "insert into %s (%s) values (%s)"
            .formatted(
                table,
                String.join(", ", columns),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    try (PreparedStatement insert = database.prepareStatement(sql)) {
      for (long left = in.number(); left > 0; left--) {
        for (int column = 1; column <= columns.size(); column++) {
          insert.setObject(column, Cell.decode(in));
        }
        insert.addBatch();
      }
      in.end(insert).executeBatch();
    }
  }

  static void loadSequences(Block block, Connection database) throws SQLException {
    Decoder in = new Decoder(Bytes.wrap(block.body()), "block of sequences");
    for (var next : in.end(in.list(item -> Map.entry(in.text(), in.number())))) {
      execute(
          database, "alter sequence " + quoted(next.getKey()) + " restart with " + next.getValue());
    }
  }

  private static void execute(Connection database, String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }
}
