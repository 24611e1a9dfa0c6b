package io.moraine.format.rowdiff;

import io.moraine.format.cells.CellBuffer;
import io.moraine.format.cells.CellReader;
import io.moraine.format.cells.Cells;
import io.moraine.format.cells.RowCells;
import io.moraine.format.spill.SpillSorter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A row as it is sorted: the encoded key and then all encoded columns. Sorting brings equal rows
 * together, and rows of one key.
 */
final class SortedRow {
  private static final int TAG_BYTES = Integer.BYTES + 2;

  private final byte[] bytes;
  private final int keyLength;
  private final boolean isAdded;
  private final boolean hasWholeKey;

  SortedRow(SpillSorter.Keyed sorted) {
    ByteBuffer tag = ByteBuffer.wrap(sorted.value());
    bytes = sorted.key();
    keyLength = tag.getInt();
    isAdded = tag.get() == 1;
    hasWholeKey = tag.get() == 1;
  }

  /** The row that was read last, for a {@link SpillSorter}. */
  static SpillSorter.Keyed of(RowCells file, CellBuffer row, Slice slice, RowKey key) {
    var sorted = new CellBuffer();
    boolean hasWholeKey = true;
    for (RowKey.Part part : key.parts()) {
      int column = part.path().get(0);
      int start = sorted.size();
      if (part.path().size() == 1) {
        sorted.append(row, file.startOf(column), file.startOf(column + 1));
      } else {
        Type struct = slice.side().columns().columns().get(column).type();
        Object value = new CellReader(row.toArray(), file.startOf(column)).read(struct);
        Cells.write(part.type(), part.valueIn(value), sorted);
      }
      hasWholeKey &= sorted.size() - start > Cells.NULL_BYTES;
    }
    ByteBuffer tag = ByteBuffer.allocate(TAG_BYTES).putInt(sorted.size());
    tag.put((byte) (slice.side().isAfter() ? 1 : 0)).put((byte) (hasWholeKey ? 1 : 0));
    sorted.append(row, 0, row.size());
    return new SpillSorter.Keyed(sorted.toArray(), tag.array());
  }

  boolean isAdded() {
    return isAdded;
  }

  /** Whether there is a key, and no part of it is null. */
  boolean isIdentified() {
    return hasKey() && hasWholeKey;
  }

  boolean hasKey() {
    return keyLength > 0;
  }

  boolean hasKeyOf(SortedRow other) {
    return Arrays.equals(bytes, 0, keyLength, other.bytes, 0, other.keyLength);
  }

  boolean hasValuesOf(SortedRow other) {
    return Arrays.equals(bytes, other.bytes);
  }

  CellReader reader() {
    return new CellReader(bytes, keyLength);
  }

  List<Integer> columnsUnlike(SortedRow other, Types.StructType type) {
    List<Integer> unlike = new ArrayList<>();
    CellReader ours = reader();
    CellReader theirs = other.reader();
    for (int column = 0; column < type.fields().size(); column++) {
      int start = ours.position();
      int otherStart = theirs.position();
      ours.read(type.fields().get(column).type());
      theirs.read(type.fields().get(column).type());
      if (!Arrays.equals(
          bytes, start, ours.position(), other.bytes, otherStart, theirs.position())) {
        unlike.add(column);
      }
    }
    return unlike;
  }
}
