package io.moraine.format.rowdiff;

import java.util.List;
import java.util.Locale;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A row that was added or removed, or a pair of rows with one key. */
public final class RowChange {
  /** Only a diff with a key has changed rows. */
  public enum Kind {
    ADDED,
    REMOVED,
    CHANGED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Types.StructType type;
  private final @Nullable SortedRow before;
  private final @Nullable SortedRow after;

  RowChange(Types.StructType type, @Nullable SortedRow before, @Nullable SortedRow after) {
    this.type = type;
    this.before = before;
    this.after = after;
  }

  public Kind kind() {
    return before == null ? Kind.ADDED : after == null ? Kind.REMOVED : Kind.CHANGED;
  }

  /** Null for an added row. Each call decodes it anew. */
  public @Nullable Record before() {
    return before == null ? null : before.reader().readFields(type);
  }

  /** Null for a removed row. */
  public @Nullable Record after() {
    return after == null ? null : after.reader().readFields(type);
  }

  /** The positions of the columns that differ in a changed row. */
  public List<Integer> changedColumns() {
    return before == null || after == null ? List.of() : before.columnsUnlike(after, type);
  }
}
