package io.moraine.format.compact;

import static io.moraine.format.compact.CompactOptions.DEFAULT;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.compact.CompactOptions.Strategy;
import io.moraine.format.scan.RowScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sizes, order and places of the new files and manifests. */
class LayoutTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "x", Types.LongType.get()),
          required(2, "y", Types.LongType.get()),
          required(3, "noise", Types.StringType.get()));
  private static final long TARGET = 20_000;

  private final Sandbox box = new Sandbox(SCHEMA, PartitionSpec.unpartitioned(), 2);

  /** A shuffled grid of 128 by 128 points, whose axes differ widely in range. */
  private void appendGrid(int files) {
    Random random = new Random(1);
    List<Record> rows = new ArrayList<>();
    for (long point = 0; point < 128 * 128; point++) {
      rows.add(box.row(point / 128, (point % 128) << 40, Long.toHexString(random.nextLong())));
    }
    Collections.shuffle(rows, random);
    int each = rows.size() / files;
    for (int file = 0; file < files; file++) {
      box.append(FileFormat.PARQUET, rows.subList(file * each, (file + 1) * each));
    }
  }

  private static CompactOptions options(Strategy strategy, String... columns) {
    return new CompactOptions(strategy, List.of(columns), null, TARGET, false, false);
  }

  private int filesFor(String column, long value) {
    return Sandbox.all(box.table.newScan().filter(Expressions.equal(column, value)).planFiles())
        .size();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 32})
  void smallFilesAreJoinedAndLargeOnesSplit(int files) {
    appendGrid(files);
    List<String> before = box.rows();

    box.compact(options(Strategy.BINPACK));

    List<DataFile> after = box.files();
    assertThat(after.subList(0, after.size() - 1))
        .hasSizeGreaterThan(5)
        .allSatisfy(file -> assertThat(file.fileSizeInBytes()).isBetween(15_000L, 26_000L));
    assertThat(box.rows()).isEqualTo(before);
    assertThat(box.hasWork(options(Strategy.BINPACK))).isFalse();
  }

  @Test
  void aSortSpillsAndFollowsTheTablesOrder() {
    box.table.replaceSortOrder().desc("x").asc("y").commit();
    appendGrid(4);
    box.memoryBytes = 1 << 20;
    List<String> before = box.rows();

    box.compact(options(Strategy.SORT));

    List<Record> stored;
    try (Stream<Record> rows = RowScan.of(box.table).rows()) {
      stored = rows.toList();
    }
    assertThat(stored)
        .isSortedAccordingTo(
            Comparator.<Record, Long>comparing(row -> -row.get(0, Long.class))
                .thenComparing(row -> row.get(1, Long.class)));
    assertThat(box.files()).allMatch(file -> file.sortOrderId() == 1);
    assertThat(box.rows()).isEqualTo(before);
    assertThat(box.hasWork(options(Strategy.SORT))).isFalse();
    assertThat(box.hasWork(options(Strategy.SORT, "x desc", "y"))).isFalse();
    assertThat(box.hasWork(options(Strategy.SORT, "y"))).isTrue();
  }

  @Test
  void aZOrderLetsAFilterOnEitherColumnSkipFiles() {
    appendGrid(4);

    box.compact(new CompactOptions(Strategy.ZORDER, List.of("x", "y"), null, 8000L, false, false));

    int files = box.files().size();
    assertThat(files).isGreaterThan(16);
    assertThat(filesFor("x", 20)).isLessThan(files / 2);
    assertThat(filesFor("y", 100L << 40)).isLessThan(files / 2);
    assertThat(box.files()).allMatch(file -> file.sortOrderId() == 0);
    assertThat(
            box.hasWork(
                new CompactOptions(Strategy.ZORDER, List.of("x,y"), null, 8000L, false, false)))
        .isFalse();
  }

  @Test
  void theTablesWritePropertiesHold() {
    appendGrid(2);
    box.table
        .updateProperties()
        .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "60000")
        .set(TableProperties.PARQUET_COMPRESSION, "gzip")
        .set(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + "noise", "none")
        .set(TableProperties.WRITE_DATA_LOCATION, box.table.location() + "/elsewhere")
        .set(TableProperties.WRITE_LOCATION_PROVIDER_IMPL, "com.example.NeverLoaded")
        .commit();

    box.compact(new CompactOptions(Strategy.BINPACK, List.of(), null, null, true, false));

    assertThat(box.files())
        .hasSizeGreaterThan(2)
        .allSatisfy(
            file -> {
              assertThat(file.location()).contains("/elsewhere/");
              assertThat(file.lowerBounds()).containsOnlyKeys(1, 2);
              assertThat(file.fileSizeInBytes()).isLessThan(70_000);
            });
    // The writer overrates what it has buffered, and its files come out small.
    assertThat(box.hasWork(DEFAULT)).isFalse();
  }

  @Test
  void manifestsAreJoinedWhereNoFileNeedsRewriting() {
    box.table.updateSpec().addField("x").commit();
    LongStream.of(3, 1, 2).forEach(x -> box.append(box.row(x, 0L, "")));
    List<String> files = box.files().stream().map(DataFile::location).toList();

    Compaction.Figures figures = box.compact(DEFAULT);

    assertThat(figures).isEqualTo(new Compaction.Figures(0, 0, 0, 0, 0, 3, 1, List.of()));
    assertThat(box.files()).map(DataFile::location).isEqualTo(files);
    assertThat(box.files()).map(DataFile::dataSequenceNumber).containsOnly(1L, 2L, 3L);
    assertThat(box.hasWork(DEFAULT)).isFalse();
  }

  @Test
  void whatDoesNotFitInMemoryIsLeftForTheNextRun() {
    LongStream.range(0, 7).forEach(x -> box.append(box.row(x, 0L, "")));
    box.memoryBytes = 40_000;

    assertThat(box.compact(DEFAULT).warnings())
        .containsExactly("Left 2 files alone: no more fit in one job's memory, so compact again");
    assertThat(box.compact(DEFAULT).warnings()).isEmpty();
    assertThat(box.files()).singleElement().returns(7L, DataFile::recordCount);
  }

  @Test
  void theStampInAFilesNameIsPinned() {
    TableMetadata table = box.table.operations().current();
    String sorted = Arrangement.of(options(Strategy.SORT, "y desc"), table).tag();

    assertThat(Stamp.suffix(TARGET, sorted)).isEqualTo("-c1-20000-sfdb26168");
    String run = "0c6e1d5e-8f0b-4d0e-9b55-3f3f7f0a2b11";
    assertThat(Stamp.of("s3://b/t/00001-" + run + "-c1-1024-packed.parquet"))
        .contains(new Stamp(run, 1024, "packed"));
    assertThat(Stamp.of("s3://b/t/00001-" + run + ".parquet")).isEmpty();
  }

  @Test
  void ordersThatCannotBeUsedAreRefused() {
    assertThatThrownBy(() -> box.plan(options(Strategy.SORT)))
        .hasMessageContaining("no sort order");
    assertThatThrownBy(() -> box.plan(options(Strategy.SORT, "z"))).hasMessageContaining("z");
    assertThatThrownBy(() -> box.plan(options(Strategy.ZORDER, "x desc", "y")))
        .hasMessageContaining("plain columns");
    assertThatThrownBy(() -> options(Strategy.ZORDER)).hasMessageContaining("needs columns");
    assertThatThrownBy(() -> options(Strategy.BINPACK, "x")).hasMessageContaining("no columns");
  }
}
