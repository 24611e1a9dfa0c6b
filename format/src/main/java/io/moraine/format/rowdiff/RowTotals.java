package io.moraine.format.rowdiff;

/**
 * The size of a diff.
 *
 * @param unpairedKeys keys that have both removed and added rows, which stay apart because the key
 *     is null or the rows are more than two
 */
public record RowTotals(long added, long removed, long changed, long unpairedKeys) {
  public static final RowTotals NONE = new RowTotals(0, 0, 0, 0);

  public long changes() {
    return added + removed + changed;
  }

  public RowTotals plus(RowTotals other) {
    return new RowTotals(
        added + other.added,
        removed + other.removed,
        changed + other.changed,
        unpairedKeys + other.unpairedKeys);
  }
}
