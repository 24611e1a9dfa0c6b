package io.moraine.format.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.check.Assertion.AcceptedValues;
import io.moraine.format.check.Assertion.Freshness;
import io.moraine.format.check.Assertion.NotNull;
import io.moraine.format.check.Assertion.Range;
import io.moraine.format.check.Assertion.References;
import io.moraine.format.check.Assertion.RowCount;
import io.moraine.format.check.Assertion.Unique;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Pins which files a check opens. */
class ReadsTest {
  private static final String METRICS = TableProperties.DEFAULT_WRITE_METRICS_MODE;
  private static final Assertion NOT_NULL = new NotNull(List.of("x"));
  private static final Assertion UNIQUE = new Unique(List.of("x"));
  private static final Assertion REFERENCES = new References(List.of("x"), List.of("x"));

  private final Checker checker = new Checker();

  /** Five files and manifests: 0, 1 and 5, then 10, 11 and 15, and so on. */
  private static TestTable fiveFiles(String... properties) {
    var table = TestTable.of(Types.IntegerType.get(), properties);
    IntStream.range(0, 5).forEach(at -> table.add(10 * at, 10 * at + 1, 10 * at + 5));
    return table;
  }

  @Test
  void statisticsProveAPass() {
    TestTable table = fiveFiles();
    List<String> values = IntStream.range(0, 46).mapToObj(String::valueOf).toList();

    for (Assertion assertion :
        List.of(NOT_NULL, new Range("x", "0", "45"), new AcceptedValues("x", values))) {
      Finding found = checker.run(assertion, table);
      assertThat(found.passed()).isTrue();
      assertThat(found.message()).endsWith("(from the statistics of 5 files)");
      assertThat(checker.dataFiles()).isZero();
    }
  }

  @Test
  void onlyFilesThatMayOffendAreRead() {
    Finding found = checker.run(new Range("x", "0", "40"), fiveFiles());

    assertThat(found.message())
        .isEqualTo("2 rows have a value of x that is below 0 or above 40 (read 1 of 5 files)");
    assertThat(found.samples()).hasToString("[[41], [45]]");
    assertThat(checker.dataFiles()).isEqualTo(1);
  }

  @Test
  void nullsAreCountedFromStatisticsOnceThereAreSamples() {
    var table = TestTable.of(Types.IntegerType.get());
    IntStream.range(0, 4).forEach(at -> table.add(new Object[12]));

    assertThat(checker.run(NOT_NULL, table).count()).isEqualTo(48);
    assertThat(checker.dataFiles()).isEqualTo(1);
  }

  @Test
  void anIdentityPartitionStandsInForStatistics() {
    var table = TestTable.of(Types.StringType.get(), METRICS, "none");
    table.table.updateSpec().addField("x").commit();
    table.add("open", "paid");

    assertThat(checker.run(new AcceptedValues("x", List.of("open", "paid")), table).passed())
        .isTrue();
    assertThat(checker.dataFiles()).isZero();
  }

  @Test
  void afterAPassOnlyNewManifestsAndFilesAreRead() {
    TestTable table = fiveFiles(METRICS, "none");
    table.deleteAt(table.add(null, 7), 0);
    TableMetadata passed = table.now();
    table.add(99);

    assertThat(checker.run(NOT_NULL, table, passed).message())
        .isEqualTo("No row has a null in x (read 1 of 1 changed file)");
    assertThat(checker.manifests()).isEqualTo(1);
    assertThat(checker.opened).as("with two manifest lists").hasSize(4);
  }

  @Test
  void newDeletesAndRegroupedManifestsNeedNoDataFile() {
    TestTable table = fiveFiles(METRICS, "none");
    TableMetadata passed = table.now();
    table.deleteEqual(List.of(table.row(1)));
    table.table.rewriteManifests().clusterBy(file -> 0).commit();
    table.table.updateSchema().updateColumn("x", Types.LongType.get()).commit();

    assertThat(checker.run(UNIQUE, table, passed).passed()).isTrue();
    assertThat(checker.dataFiles()).isZero();
  }

  @Test
  void aFileThatLostADeleteIsReadAgain() {
    TestTable table = fiveFiles(METRICS, "none");
    DeleteFile deletes = table.deleteAt(table.add(null, 7), 0);
    TableMetadata passed = table.now();
    table.table.newRowDelta().removeDeletes(deletes).commit();

    assertThat(checker.run(NOT_NULL, table, passed).count()).isEqualTo(1);
    assertThat(checker.dataFiles()).isEqualTo(1);
  }

  @Test
  void aNewVectorCanBringBackRowsOfAnOlderPositionDelete() {
    TestTable table = fiveFiles();
    DataFile file = table.add(null, 7);
    table.deleteAt(file, 0);
    table.table.updateProperties().set("format-version", "3").commit();
    TableMetadata passed = table.now();
    table.deleteAt(file, 1);

    assertThat(checker.run(NOT_NULL, table, passed).count()).isEqualTo(1);
  }

  @Test
  void aPassThatCannotBeReadVouchesForNothing() {
    TestTable table = fiveFiles(METRICS, "none");
    TableMetadata passed = table.now();
    table.add(99);
    table.table.io().deleteFile(passed.currentSnapshot().manifestListLocation());

    assertThat(checker.run(NOT_NULL, table, passed).passed()).isTrue();
    assertThat(checker.dataFiles()).isEqualTo(6);
  }

  @Test
  void newKeysMeetOnlyTheOldFilesWhoseBoundsHoldOne() {
    TestTable table = fiveFiles();
    TableMetadata passed = table.now();
    table.add(-1, 21, 99);

    assertThat(checker.run(UNIQUE, table, passed).message())
        .isEqualTo(
            "2 rows have the same x as another row (read 1 of 1 changed file and 1 older file)");
    assertThat(checker.dataFiles()).isEqualTo(2);
  }

  @Test
  void newKeysMeetOnlyTheirOwnBuckets() {
    var table = TestTable.of(Types.UUIDType.get());
    table.table.updateSpec().addField(Expressions.bucket("x", 4)).commit();
    table.add(IntStream.range(0, 40).mapToObj(at -> new UUID(at, -at)).toArray());
    TableMetadata passed = table.now();
    table.add(new UUID(3, -3));

    assertThat(checker.run(UNIQUE, table, passed).count()).isEqualTo(2);
    assertThat(checker.dataFiles()).isEqualTo(2);
  }

  @Test
  void aCompactionIsNoDuplicateButAFileThatIsListedTwiceIs() {
    TestTable table = fiveFiles(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2");
    TableMetadata passed = table.now();
    table.compact();
    assertThat(checker.run(UNIQUE, table, passed).passed()).isTrue();

    passed = table.now();
    table.commit(List.of(table.tasks().get(0).file()));
    assertThat(checker.run(UNIQUE, table, passed).count()).isEqualTo(30);
  }

  @Test
  void oldChildrenAreLookedUpOnlyWhenTheParentLostRows() {
    TestTable parent = fiveFiles();
    var child = TestTable.of(Types.LongType.get());
    child.add(0L, 10L);
    var passed = new Subject.Tables(child.now(), parent.now());
    child.add(41L, 77L);
    parent.add(77);

    assertThat(references(child, parent, passed).message())
        .isEqualTo(
            "No row has a value of x that the parent table lacks in x"
                + " (read 1 of 1 changed file and 2 files of the parent)");
    assertThat(checker.dataFiles()).isEqualTo(3);

    parent.deleteEqual(List.of(parent.row(10)));
    assertThat(references(child, parent, passed).samples()).hasToString("[[\"10\"]]");
  }

  @Test
  void aRowCountWithoutDeletesNeedsOnlyTheManifestList() {
    assertThat(checker.run(new RowCount(1L, null, null, null), fiveFiles()).count()).isEqualTo(15);
    assertThat(checker.opened).hasSize(1);
  }

  @Test
  void freshnessStopsAtTheNewestManifest() {
    var table = TestTable.of(Types.DateType.get());
    table.add(LocalDate.parse("2020-01-01"));
    table.add(LocalDate.parse("2026-03-01"));

    assertThat(checker.run(new Freshness("x", Duration.ofDays(1)), table).passed()).isTrue();
    assertThat(checker.opened).hasSize(2);
  }

  private Finding references(TestTable child, TestTable parent, Subject.Tables passed) {
    return checker.run(
        REFERENCES, new Subject(new Subject.Tables(child.now(), parent.now()), null, passed));
  }
}
