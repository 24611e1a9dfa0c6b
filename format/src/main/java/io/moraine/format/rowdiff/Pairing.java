package io.moraine.format.rowdiff;

import io.moraine.format.spill.SpillSorter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Turns sorted rows into changes: equal rows cancel, and a lone pair of one key is a change. */
final class Pairing implements Iterator<RowChange> {
  /** Enough to tell a pair from a longer run of one key. */
  private static final int LOOKAHEAD = 3;

  private final Iterator<SpillSorter.Keyed> sorted;
  private final Types.StructType type;
  private final List<Surplus> ahead = new ArrayList<>();
  private final Map<RowChange.Kind, Long> counts = new EnumMap<>(RowChange.Kind.class);
  private final Set<RowChange.Kind> kindsOfKey = EnumSet.noneOf(RowChange.Kind.class);
  private @Nullable SortedRow unread;
  private @Nullable SortedRow previous;
  private long unpairedKeys;

  /** The copies of a row that one side has more than the other. */
  private static final class Surplus {
    private final SortedRow row;
    private long copies;

    Surplus(SortedRow row, long copies) {
      this.row = row;
      this.copies = copies;
    }
  }

  Pairing(Iterator<SpillSorter.Keyed> sorted, Types.StructType type) {
    this.sorted = sorted;
    this.type = type;
    this.unread = read();
  }

  /** Of the changes that were taken so far. */
  RowTotals totals() {
    return new RowTotals(
        counts.getOrDefault(RowChange.Kind.ADDED, 0L),
        counts.getOrDefault(RowChange.Kind.REMOVED, 0L),
        counts.getOrDefault(RowChange.Kind.CHANGED, 0L),
        unpairedKeys);
  }

  @Override
  public boolean hasNext() {
    while (ahead.size() < LOOKAHEAD && unread != null) {
      SortedRow first = unread;
      SortedRow surplus = first;
      long copies = 0;
      for (; unread != null && unread.hasValuesOf(first); unread = read()) {
        surplus = copies == 0 ? unread : surplus;
        copies += unread.isAdded() == surplus.isAdded() ? 1 : -1;
      }
      if (copies > 0) {
        ahead.add(new Surplus(surplus, copies));
      }
    }
    return !ahead.isEmpty();
  }

  @Override
  public RowChange next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    SortedRow row = ahead.get(0).row;
    boolean startsKey = previous == null || !previous.hasKeyOf(row);
    previous = row;
    if (startsKey) {
      kindsOfKey.clear();
    }
    SortedRow partner = null;
    if (startsKey && startsPair()) {
      partner = ahead.remove(1).row;
    }
    if (--ahead.get(0).copies == 0) {
      ahead.remove(0);
    }
    RowChange change =
        row.isAdded() ? new RowChange(type, partner, row) : new RowChange(type, row, partner);
    counts.merge(change.kind(), 1L, Long::sum);
    if (row.hasKey() && kindsOfKey.add(change.kind()) && kindsOfKey.size() == 2) {
      unpairedKeys++;
    }
    return change;
  }

  private boolean startsPair() {
    SortedRow row = ahead.get(0).row;
    List<Surplus> ofKey = ahead.stream().filter(other -> other.row.hasKeyOf(row)).toList();
    return row.isIdentified()
        && ofKey.size() == 2
        && ofKey.get(0).copies + ofKey.get(1).copies == 2
        && ofKey.get(1).row.isAdded() != row.isAdded();
  }

  private @Nullable SortedRow read() {
    return sorted.hasNext() ? new SortedRow(sorted.next()) : null;
  }
}
