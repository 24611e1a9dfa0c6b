package io.moraine.server.backup;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** The types of a row's values, apart from any database's. The codes are part of the format. */
enum Cell {
  NULL(0),
  BOOLEAN(1),
  INTEGER(2),
  TEXT(3),
  BYTES(4),
  DOUBLE(5);

  private final int code;

  Cell(int code) {
    this.code = code;
  }

  static Cell ofColumn(ResultSetMetaData table, int column) throws SQLException {
    String name = table.getTableName(column) + "." + table.getColumnName(column);
    if (table.isAutoIncrement(column)) {
      throw RelationalSchema.unsupported("the counter of %s: use a sequence".formatted(name));
    }
    return switch (table.getColumnType(column)) {
      case Types.BOOLEAN, Types.BIT -> BOOLEAN;
      case Types.SMALLINT, Types.INTEGER, Types.BIGINT -> INTEGER;
      case Types.CHAR, Types.VARCHAR, Types.CLOB -> TEXT;
      case Types.BINARY, Types.VARBINARY -> BYTES;
      case Types.DOUBLE -> DOUBLE;
      default ->
          throw RelationalSchema.unsupported(
              "%s, of the type %s".formatted(name, table.getColumnTypeName(column)));
    };
  }

  void encode(ResultSet row, int column, Encoder out) throws SQLException {
    Cell type = row.getObject(column) == null ? NULL : this;
    out.number(type.code);
    switch (type) {
      case NULL -> {}
      case BOOLEAN -> out.number(row.getBoolean(column) ? 1 : 0);
      case INTEGER -> out.number(row.getLong(column));
      case TEXT -> out.text(row.getString(column));
      case BYTES -> out.bytes(Bytes.wrap(row.getBytes(column)));
      case DOUBLE -> out.fixed(Double.doubleToLongBits(row.getDouble(column)));
    }
  }

  /** The next value, as JDBC takes it. */
  static @Nullable Object decode(Decoder in) {
    return switch (in.oneOf(values(), type -> type.code)) {
      case NULL -> null;
      case BOOLEAN -> in.number() != 0;
      case INTEGER -> in.number();
      case TEXT -> in.text();
      case BYTES -> in.bytes().array();
      case DOUBLE -> Double.longBitsToDouble(in.fixed());
    };
  }
}
