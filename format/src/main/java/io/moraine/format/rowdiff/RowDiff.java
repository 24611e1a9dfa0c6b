package io.moraine.format.rowdiff;

import io.moraine.format.cells.CellBuffer;
import io.moraine.format.cells.FileCells;
import io.moraine.format.spill.SpillSorter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;

/**
 * The rows that differ between two versions of a table, as multisets. They come in the order of
 * their keys and then of their values. For one thread.
 */
public final class RowDiff implements Iterator<RowChange>, AutoCloseable {
  /** What a sorter holds for a row besides its bytes. */
  private static final int ROW_OVERHEAD_BYTES = 80;

  /** A larger file is read by several threads. */
  private static final int PIECE_ROWS = 500_000;

  private final RowShape shape;
  private final RowKey key;
  private final Resources resources;
  private final List<Slice> slices;
  private @Nullable CloseableIterator<SpillSorter.Keyed> sorted;
  private @Nullable Pairing changes;

  /**
   * Reads manifests and deletes now, and rows when the first is asked for. A version is null where
   * the table does not exist.
   */
  public RowDiff(
      @Nullable TableVersion before,
      @Nullable TableVersion after,
      RowShape shape,
      RowKey key,
      Resources resources) {
    this.shape = shape;
    this.key = key;
    this.resources = resources;
    try (var workers = new Workers(resources.threads())) {
      slices =
          DiffPlan.between(
              side(before, /* isAfter= */ false),
              side(after, /* isAfter= */ true),
              resources.meter(),
              workers);
    }
  }

  /** The columns in which to compare two versions, of which one may be null. */
  public static RowShape shapeOf(@Nullable TableVersion before, @Nullable TableVersion after) {
    return new RowShape(
        Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after))
            .map(TableVersion::columns)
            .toList());
  }

  private @Nullable DiffSide side(@Nullable TableVersion version, boolean isAfter) {
    return version == null
        ? null
        : new DiffSide(
            version,
            shape.readerOf(version.columns()),
            new LiveRows(version, resources.meter()),
            isAfter);
  }

  @Override
  public boolean hasNext() {
    return changes().hasNext();
  }

  @Override
  public RowChange next() {
    return changes().next();
  }

  /** The totals of the whole diff. It passes over the changes that were not taken. */
  public RowTotals finish() {
    long added = Slice.rowCount(slices.stream().filter(slice -> slice.side().isAfter()).toList());
    long removed = Slice.rowCount(slices) - added;
    if (added == 0 || removed == 0) {
      return new RowTotals(added, removed, 0, 0);
    }
    while (hasNext()) {
      next();
    }
    return changes().totals();
  }

  private Pairing changes() {
    if (changes == null) {
      var sorter = new SpillSorter(resources.scratch(), resources.memoryBytes());
      try (var workers = new Workers(resources.threads())) {
        Sieve.Rest rest = Sieve.sift(slices, key, resources, workers);
        rest.built().forEach(row -> add(row, sorter));
        List<Slice> pieces = rest.unread().stream().flatMap(this::pieces).toList();
        workers.map(pieces, piece -> read(piece, sorter));
      }
      sorted = sorter.sorted();
      changes = new Pairing(sorted, shape.schema().asStruct());
    }
    return changes;
  }

  /** Only flat Parquet columns can start in the middle without reading what comes before. */
  private Stream<Slice> pieces(Slice slice) {
    long rows = slice.task().file().recordCount();
    if (rows < PIECE_ROWS
        || slice.task().file().format() != FileFormat.PARQUET
        || !shape.schema().columns().stream().allMatch(field -> field.type().isPrimitiveType())) {
      return Stream.of(slice);
    }
    int count = resources.threads();
    return IntStream.range(0, count)
        .mapToObj(
            i -> slice.with(slice.rows().selectRange(rows * i / count, rows * (i + 1) / count)))
        .filter(piece -> !piece.rows().isEmpty());
  }

  private Slice read(Slice slice, SpillSorter sorter) {
    var row = new CellBuffer();
    try (FileCells file = slice.open(resources.meter())) {
      for (IntIterator positions = slice.rows().getIntIterator(); positions.hasNext(); ) {
        file.rows().read(positions.next(), row);
        add(SortedRow.of(file.rows(), row, slice, key), sorter);
      }
    }
    return slice;
  }

  private void add(SpillSorter.Keyed row, SpillSorter sorter) {
    resources.meter().hold((long) row.key().length + ROW_OVERHEAD_BYTES);
    synchronized (sorter) {
      sorter.add(row.key(), row.value());
    }
  }

  @Override
  public void close() {
    try {
      if (sorted != null) {
        sorted.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
