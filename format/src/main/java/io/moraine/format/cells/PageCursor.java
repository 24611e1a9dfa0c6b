package io.moraine.format.cells;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A place in an unpacked data page. A copy shares only what never changes. */
final class PageCursor {
  private final long end;
  private final @Nullable RunDecoder presence;
  private final @Nullable RunDecoder ids;
  private final PageDictionary dictionary;
  private final PlainValues plain;
  private int row;

  /** Working space, which the columns of one file share. */
  static final class Scratch {
    private final int[] presence = new int[ColumnCursor.BATCH_ROWS];
    private final int[] ids = new int[ColumnCursor.BATCH_ROWS];
    private final long[] numbers = new long[ColumnCursor.BATCH_ROWS];
    private final Hashes values = new Hashes(ColumnCursor.BATCH_ROWS);
  }

  /**
   * @param presence null if every row has a value
   * @param ids null if the values are the plain ones, and not the dictionary's
   */
  PageCursor(
      int row,
      long end,
      @Nullable RunDecoder presence,
      @Nullable RunDecoder ids,
      PageDictionary dictionary,
      PlainValues plain) {
    this.row = row;
    this.end = end;
    this.presence = presence;
    this.ids = ids;
    this.dictionary = dictionary;
    this.plain = plain;
  }

  PageCursor copy() {
    return new PageCursor(
        row,
        end,
        presence == null ? null : presence.copy(),
        ids == null ? null : ids.copy(),
        dictionary,
        plain.copy());
  }

  /** The first row after this page. */
  long end() {
    return end;
  }

  void moveTo(int wanted) throws IOException {
    int present = presence == null ? wanted - row : presence.countOnes(wanted - row);
    row = wanted;
    if (ids != null) {
      ids.skip(present);
    } else {
      plain.skip(present);
    }
  }

  void write(int wanted, CellBuffer out) throws IOException {
    moveTo(wanted);
    row++;
    if (presence != null && presence.next() == 0) {
      out.mark(Cells.ABSENT);
    } else if (ids != null) {
      dictionary.write(ids.next(), out);
    } else {
      plain.write(out);
    }
  }

  /** Adds the hashes of the next rows to a range of the sums. */
  void hash(CellHash hash, Hashes sums, int from, int to, Scratch scratch) throws IOException {
    int count = to - from;
    row += count;
    if (presence == null) {
      hashValues(hash, sums, from, to, scratch);
      return;
    }
    presence.read(scratch.presence, count);
    int present = 0;
    for (int i = 0; i < count; i++) {
      present += scratch.presence[i];
    }
    scratch.values.clear(present);
    hashValues(hash, scratch.values, 0, present, scratch);
    for (int i = 0, value = 0; i < count; i++) {
      if (scratch.presence[i] != 0) {
        sums.add(from + i, scratch.values, value++);
      }
    }
  }

  private void hashValues(CellHash hash, Hashes sums, int from, int to, Scratch scratch)
      throws IOException {
    if (ids != null) {
      ids.read(scratch.ids, to - from);
      dictionary.hash(hash, scratch.ids, sums, from, to, scratch.numbers);
    } else {
      plain.hash(hash, sums, from, to, scratch.numbers);
    }
  }
}
