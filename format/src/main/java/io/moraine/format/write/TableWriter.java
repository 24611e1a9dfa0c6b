package io.moraine.format.write;

import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * Writes Parquet files that follow a table's partitioning, sort order and write properties. The
 * caller's thread gathers rows, and another encodes them.
 */
public final class TableWriter implements AutoCloseable {
  /** Each file's statistics stay in memory until the commit. */
  static final int MAX_PARTITIONS = 20_000;

  private final Schema schema;
  private final @Nullable StructLike partition;
  private final ParquetFiles files;
  private final @Nullable Clustering clustering;
  private final Handoff handoff = new Handoff();
  private final Queue<Batch> spare = new ConcurrentLinkedQueue<>();
  private Batch batch;

  /**
   * Writes nothing yet.
   *
   * @param memoryBytes bounds the rows that wait to be sorted, and likewise a row group
   */
  public TableWriter(Table table, NewFiles names, ScratchFolder scratch, long memoryBytes) {
    this(
        FileLayout.of(table),
        table.sortOrder().isSorted() ? RowOrder.of(table.schema(), table.sortOrder()) : null,
        names,
        scratch,
        memoryBytes);
  }

  /** Without an order, the rows of each partition stay as they came. */
  public TableWriter(
      FileLayout layout,
      @Nullable RowOrder order,
      NewFiles names,
      ScratchFolder scratch,
      long memoryBytes) {
    if (layout.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new DataException("The table is encrypted, and Moraine holds no key to write it");
    }
    schema = layout.schema();
    partition = layout.partition();
    files = new ParquetFiles(layout, names, memoryBytes);
    clustering =
        order == null && (partition != null || layout.spec().fields().isEmpty())
            ? null
            : new Clustering(layout, order, scratch, memoryBytes);
    batch = new Batch(schema);
  }

  /** Takes a row of the table's schema. Its nested values must not change afterwards. */
  public void add(StructLike row, long roughBytes) {
    batch.setAll(row);
    endRow(roughBytes);
  }

  /** Where to set each column of the next row, before {@link #endRow}. */
  public Batch nextRow() {
    return batch;
  }

  public void endRow(long roughBytes) {
    if (batch.endRow(roughBytes)) {
      send();
    }
  }

  /**
   * Returns the files, which no snapshot has yet.
   *
   * @param onSorted hears how many of the rows that waited to be sorted have been written
   */
  public List<DataFile> finish(LongConsumer onSorted) {
    send();
    handoff.await();
    if (clustering != null) {
      SortedRows sorted = new SortedRows(onSorted);
      clustering.drainTo(sorted);
      sorted.send();
      handoff.await();
    }
    return files.finish();
  }

  @Override
  public void close() {
    handoff.close();
    files.abandon();
  }

  private void send() {
    Clustering waiting = clustering;
    handOver(
        waiting == null
            ? full -> files.write(partition, full, 0, full.size())
            : full -> IntStream.range(0, full.size()).forEach(row -> waiting.add(full.row(row))));
  }

  /**
   * Batches come back for reuse: new ones would be copied by every garbage collection on their way.
   */
  private void handOver(Consumer<Batch> step) {
    Batch full = batch;
    handoff.add(
        () -> {
          step.accept(full);
          spare.add(full.cleared());
        });
    batch = Objects.requireNonNullElseGet(spare.poll(), () -> new Batch(schema));
  }

  private record Run(StructLike partition, int from) {}

  private final class SortedRows implements Clustering.Receiver {
    private final LongConsumer onSent;
    private List<Run> runs = new ArrayList<>();
    private long rows;

    SortedRows(LongConsumer onSent) {
      this.onSent = onSent;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void accept(StructLike partition, StructLike row, long roughBytes) {
      if (runs.isEmpty() || runs.get(runs.size() - 1).partition != partition) {
        runs.add(new Run(partition, batch.size()));
      }
      batch.setAll(row);
      if (batch.endRow(roughBytes)) {
        send();
      }
    }

    void send() {
      List<Run> parts = runs;
      runs = new ArrayList<>();
      rows += batch.size();
      handOver(
          full -> {
            for (int at = 0; at < parts.size(); at++) {
              Run run = parts.get(at);
              int end = at + 1 < parts.size() ? parts.get(at + 1).from : full.size();
              files.write(run.partition.size() == 0 ? null : run.partition, full, run.from, end);
            }
          });

      onSent.accept(rows);
    }
  }
}
