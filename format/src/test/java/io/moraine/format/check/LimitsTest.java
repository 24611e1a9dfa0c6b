package io.moraine.format.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.check.Assertion.NotNull;
import io.moraine.format.check.Assertion.Range;
import io.moraine.format.check.Assertion.References;
import io.moraine.format.check.Assertion.Unique;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Budgets, and files that cannot be read. */
class LimitsTest {
  private static final Assertion UNIQUE = new Unique(List.of("x"));
  private static final Assertion NOT_NULL = new NotNull(List.of("x"));

  private final Checker checker = new Checker();
  private final TestTable table = TestTable.of(Types.IntegerType.get());

  /** Moves on by a second whenever it is asked. */
  private static final class SteppingClock extends Clock {
    private int looks;

    @Override
    public Instant instant() {
      return Checker.NOW.plusSeconds(looks++);
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return this;
    }
  }

  @Test
  void aDeadlineThatPassesAtAnyPointEndsTheCheckAtOnce() {
    table.deleteAt(table.add(IntStream.range(0, 5000).boxed().toArray()), 0);
    TableMetadata passed = table.now();
    table.add(IntStream.range(-5000, 1).boxed().toArray());
    var whole = new SteppingClock();
    checker.clock = whole;
    assertThat(checker.run(UNIQUE, table, passed).passed()).isTrue();
    assertThat(whole.looks).as("for each file and 1,024 rows").isGreaterThan(20);

    for (int seconds = 0; seconds < whole.looks; seconds++) {
      var clock = new SteppingClock();
      checker.clock = clock;
      checker.deadline = Checker.NOW.plusSeconds(seconds);
      assertThat(checker.run(UNIQUE, table, passed))
          .isEqualTo(Finding.cannotRun("The check ran out of time (the-limit)"));
      assertThat(clock.looks).isLessThanOrEqualTo(seconds + 2);
    }
  }

  @Test
  void keysBeyondTheMemoryAreSortedOnDiskAndCountedExactly() {
    for (int file = 0; file < 4; file++) {
      table.add(IntStream.range(file * 10_000, file * 10_000 + 10_001).boxed().toArray());
    }
    var child = TestTable.of(Types.IntegerType.get());
    child.add(IntStream.range(20_000, 40_101).boxed().toArray());
    checker.memoryBytes = 256 << 10;

    assertThat(checker.run(UNIQUE, table).samples())
        .hasToString("[[10000], [10000], [20000], [20000], [30000], [30000]]");
    Finding orphans =
        checker.run(
            new References(List.of("x"), List.of("x")),
            new Subject(new Subject.Tables(child.now(), table.now()), null, null));
    assertThat(orphans.count()).isEqualTo(100);
    assertThat(orphans.samples()).hasSize(10);
  }

  @Test
  void whatCannotGoToDiskIsRefused() {
    table.add(IntStream.range(0, 10_000).boxed().toArray());
    checker.memoryBytes = 20_000;
    assertThat(checker.run(UNIQUE, table).message())
        .startsWith("The check's 20,000 bytes of memory are too few for a row group of ");

    checker.memoryBytes = 100_000;
    table.deleteEqual(IntStream.range(0, 1000).mapToObj(at -> table.row(at)).toList());
    assertThat(checker.run(UNIQUE, table).message()).contains("too few for the deletes of ");

    checker.memoryBytes = 1000;
    assertThat(checker.run(UNIQUE, table).message()).contains("the list of the table's files");
  }

  @Test
  void samplesAreBoundedInColumnsCellsAndMemory() {
    var wide =
        new TestTable(
            new Schema(
                IntStream.range(0, 30)
                    .mapToObj(
                        at -> Types.NestedField.optional(at + 1, "c" + at, Types.StringType.get()))
                    .toList()));
    wide.append(List.of(wide.row("😀".repeat(100_000), "b")));
    var last = new NotNull(List.of("c29"));

    Finding found = checker.run(last, wide);
    assertThat(found.columns()).hasSize(20).startsWith("c0", "c1").endsWith("c18", "c29");
    assertThat(found.samples().get(0).get(0).asText()).isEqualTo("😀".repeat(200) + "...");

    checker.memoryBytes = 100_000;
    assertThat(checker.run(last, wide).columns()).startsWith("c1").endsWith("c29");
  }

  @Test
  void aMissingOrDamagedFileIsNamed() {
    DataFile file = table.add(1, null);
    String manifest = table.table.currentSnapshot().dataManifests(table.table.io()).get(0).path();
    var io = new InMemoryFileIO();

    io.addFile(file.location(), "no Parquet at all".getBytes(UTF_8));
    assertCannotRun(NOT_NULL, "Cannot read " + file.location());
    io.deleteFile(file.location());
    assertCannotRun(UNIQUE, file.location() + ": there is no such file");
    io.deleteFile(manifest);
    assertCannotRun(NOT_NULL, "Cannot read the manifest " + manifest);
  }

  @Test
  void aFileWithOtherRowsThanItsManifestStatesIsRefused() {
    DataFile file = table.write(List.of(table.row(1)), FileFormat.AVRO).get(0);
    table.commit(
        List.of(DataFiles.builder(table.table.spec()).copy(file).withRecordCount(2).build()));

    assertCannotRun(NOT_NULL, "it holds 1 rows, and its manifest states 2");
  }

  @Test
  void anOrcFileIsRefusedUnlessItsStatisticsSuffice() {
    DataFile file = table.write(List.of(table.row(1)), FileFormat.PARQUET).get(0);
    table.commit(
        List.of(
            DataFiles.builder(table.table.spec()).copy(file).withFormat(FileFormat.ORC).build()));

    assertThat(checker.run(NOT_NULL, table).passed()).isTrue();
    assertCannotRun(new Range("x", "2", null), "it is an ORC file");
  }

  private void assertCannotRun(Assertion assertion, String reason) {
    Finding found = checker.run(assertion, table);
    assertThat(found.message()).contains(reason);
    assertThat(found).isEqualTo(Finding.cannotRun(found.message()));
  }
}
