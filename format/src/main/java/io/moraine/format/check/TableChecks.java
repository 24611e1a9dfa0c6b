package io.moraine.format.check;

import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.FileIO;

/**
 * Runs built-in checks. Thread-safe. Bad data, unreadable files and a spent budget are findings,
 * not exceptions.
 */
public final class TableChecks {
  private final FileIO io;

  public TableChecks(FileIO io) {
    this.io = io;
  }

  public Finding run(Assertion assertion, Subject subject, Budget budget) {
    var meter = new Meter(budget);
    try {
      meter.checkTime();
      return checkOf(assertion, subject.candidate().table().schema())
          .run(subject, new Run(new TimedFileIO(io, meter), meter));
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      // A damaged length makes a reader ask for any amount of memory, and a file can name a codec
      // that is not installed.
      return Finding.cannotRun(Wording.reasonOf(e));
    }
  }

  /**
   * Why the assertion cannot apply to a table with this schema. It reads nothing. The columns of a
   * parent table are left to {@link #run}.
   */
  public static Optional<String> problemWith(Assertion assertion, Schema schema) {
    try {
      checkOf(assertion, schema);
      return Optional.empty();
    } catch (DataException e) {
      return Optional.of(Wording.reasonOf(e));
    }
  }

  private static Check checkOf(Assertion assertion, Schema schema) {
    if (assertion instanceof Assertion.NotNull notNull) {
      return new RowCheck(new NotNullRule(Columns.named(schema, notNull.columns())));
    } else if (assertion instanceof Assertion.Range range) {
      return new RowCheck(new RangeRule(range, schema));
    } else if (assertion instanceof Assertion.AcceptedValues accepted) {
      return new RowCheck(new AcceptedRule(accepted, schema));
    } else if (assertion instanceof Assertion.Unique unique) {
      return new UniqueCheck(Columns.comparable(schema, unique.columns()));
    } else if (assertion instanceof Assertion.References references) {
      return new ReferencesCheck(references, schema);
    } else if (assertion instanceof Assertion.RowCount count) {
      return new RowCountCheck(count);
    } else if (assertion instanceof Assertion.Freshness freshness) {
      String column = freshness.column();
      return column == null
          ? new LastChangeCheck(freshness.maxAge())
          : new LatestValueCheck(Columns.named(schema, List.of(column)), freshness.maxAge());
    }
    return new SchemaCheck();
  }
}
