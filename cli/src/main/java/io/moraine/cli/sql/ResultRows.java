package io.moraine.cli.sql;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.iceberg.data.Record;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** A streamed result. It fetches a row only when asked whether there is one. */
final class ResultRows implements Iterator<Record> {
  /** The query failed after it began to deliver. The driver does not say why. */
  static final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1;

    Broken(Exception cause) {
      super(cause);
    }
  }

  private final ResultSet result;
  private final ResultColumns columns;
  private final Database database;
  private @Nullable Record next;
  private boolean hasEnded;

  ResultRows(ResultSet result, ResultColumns columns, Database database) {
    this.result = result;
    this.columns = columns;
    this.database = database;
  }

  void advance() throws SQLException {
    if (next == null && !hasEnded) {
      hasEnded = !result.next();
      if (hasEnded) {
        checkComplete();
      } else {
        next = columns.read(result);
      }
    }
  }

  @Override
  public boolean hasNext() {
    try {
      advance();
      return next != null;
    } catch (SQLException e) {
      throw database.explain(e);
    }
  }

  @Override
  public Record next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Record row = requireNonNull(next);
    next = null;
    return row;
  }

  /**
   * The driver ends a stream that failed just as one that is complete. Only a further fetch, which
   * it has no public way to make, tells them apart, by the wording of its refusal.
   */
  private void checkComplete() {
    try {
      Method fetch = DuckDBResultSet.class.getDeclaredMethod("fetchChunk");
      fetch.setAccessible(true);
      fetch.invoke(result);
    } catch (InvocationTargetException e) {
      if (!String.valueOf(e.getCause()).strip().endsWith("closed pending query result")) {
        throw new Broken(e);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of DuckDB's driver is not supported", e);
    }
  }
}
