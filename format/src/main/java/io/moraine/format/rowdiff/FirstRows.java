package io.moraine.format.rowdiff;

import io.moraine.format.cells.CellBuffer;
import io.moraine.format.cells.CellReader;
import io.moraine.format.cells.FileCells;
import io.moraine.format.cells.Meter;
import io.moraine.format.diff.Manifests;
import io.moraine.format.rows.RowFilter;
import io.moraine.format.scan.RowScan;
import io.moraine.format.scan.RowTest;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;

/**
 * The first rows of a scan, in its order. It reads only the pages that hold them, where {@link
 * RowScan#rows} loads a whole row group.
 */
public final class FirstRows {
  /** A planned file, without statistics. */
  private static final int FILE_BYTES = 512;

  private final TableVersion version;
  private final RowScan scan;

  private FirstRows(TableVersion version, RowScan scan) {
    this.version = version;
    this.scan = scan;
  }

  /**
   * Checks the request against the schema, and reads nothing yet.
   *
   * @param version whose snapshots keep the manifest lists that are read
   * @param columns names with commas between them, or null for all
   * @param filter as {@link RowFilter} reads it
   */
  public static FirstRows of(
      TableVersion version, @Nullable String columns, @Nullable String filter) {
    TableMetadata table = version.metadata();
    RowScan scan =
        RowScan.of(
            new BaseTable(
                new StaticTableOperations(table, version.io()), table.uuid(), report -> {}));
    if (columns != null) {
      scan = scan.select(ColumnNames.split(columns, table.schema()));
    }
    return new FirstRows(
        version, filter == null ? scan : scan.where(RowFilter.parse(filter, table.schema())));
  }

  public Schema columns() {
    return scan.columns();
  }

  /** Passes on rows until the taker answers false. Returns whether it did. */
  public boolean offer(Predicate<Record> taker, Meter meter) {
    TableMetadata table = version.metadata();
    RowTest test = RowTest.of(scan.filter(), table.schema());
    for (ManifestFile manifest :
        new Manifests(version.io(), table.specsById()).of(table.currentSnapshot())) {
      meter.hold(Manifests.statedFiles(manifest) * FILE_BYTES);
    }
    var live = new LiveRows(version, meter);
    var row = new CellBuffer();
    for (FileScanTask task : scan.tasks()) {
      IntIterator positions = live.of(task).getIntIterator();
      try (var tested = new FileCells(live.sourceOf(task), test.columns(), meter);
          var shown = new FileCells(live.sourceOf(task), scan.columns(), meter)) {
        while (positions.hasNext()) {
          int position = positions.next();
          tested.rows().read(position, row);
          if (test.passes().test(decoded(row, test.columns()))) {
            shown.rows().read(position, row);
            if (!taker.test(decoded(row, scan.columns()))) {
              return true;
            }
          } else if (position % FileCells.BATCH_ROWS == 0) {
            meter.tick();
          }
        }
      }
    }
    return false;
  }

  private static Record decoded(CellBuffer row, Schema columns) {
    return new CellReader(row.toArray(), 0).readFields(columns.asStruct());
  }
}
