package io.moraine.core.gc;

import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.error.ErrorCode;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.WriteMode;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.storage.RocksStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.ImmutableGenericPartitionStatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FreeingTest extends CollectedLake {
  @Test
  void freesDroppedTablesDeletedBranchesOldSnapshotsAndFailedWrites() {
    Path dropped =
        pathOf(lake.create("main", "old", TableShape.V3).append(FIRST).metadata().location());
    lake.drop("main", "old");
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(THIRD);
    deleteRef("etl");
    replaceRows(orders, SECOND);
    orders.write(THIRD);

    GcReport report = gc();

    assertRows("main", "orders", SECOND);
    assertThat(dropped).doesNotExist();
    assertThat(files(".parquet")).hasSize(1);
    assertThat(files(".metadata.json"))
        .containsExactly(pathOf(orders.metadata().metadataFileLocation()));
    assertThat(files(".avro"))
        .hasSize(1 + orders.iceberg().currentSnapshot().allManifests(orders.iceberg().io()).size());
    assertThat(report.kept().files()).isEqualTo(files("").size() - files(".owner").size());
    GcReport again = gc();
    assertThat(List.of(again.freed().files(), again.expiredCommits(), again.storeObjects()))
        .containsOnly(0L);
  }

  @Test
  void aDryRunSaysWhatARunDoesAndChangesNothing() throws IOException {
    String old = lake.head("main");
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(THIRD);
    deleteRef("etl");
    replaceRows(orders, SECOND);
    Map<Path, Long> sizes = new HashMap<>();
    for (Path file : files("")) {
      sizes.put(file, Files.size(file));
    }

    GcReport planned = gc(new GcOptions(NOTHING, Duration.ZERO, true, false));

    assertThat(files("")).hasSameElementsAs(sizes.keySet());
    assertRows(old, "orders", FIRST);
    assertThat(gc()).isEqualTo(planned);
    files("").forEach(sizes::remove);
    assertThat(planned.freed())
        .isEqualTo(new Amount(sizes.size(), sizes.values().stream().mapToLong(size -> size).sum()));
    assertThat(planned.storeObjects()).isPositive();
  }

  @Test
  void theReportSaysWhichRefsPinTheMost() {
    lake.catalog().refs().create(Ref.Kind.TAG, "v1", "main", TestLake.CALLER);
    replaceRows(orders, SECOND);
    lake.branch("same", "main");
    lake.branch("large", "main");
    lake.table("large", "orders")
        .append(row(3, "b", "x"), row(4, "c", "x"), row(5, "d", "x"))
        .append(row(6, "e", "x"));

    List<GcReport.Pin> pins = gc().pins();

    assertThat(pins)
        .map(pin -> pin.ref() + " " + pin.reason())
        .containsExactly("large HEAD", "v1 HEAD", "large UNMERGED");
    // Its metadata, manifest list, manifest and data file.
    assertThat(pins.get(1).amount().files()).isEqualTo(4);
    assertRows("v1", "orders", FIRST);
  }

  @Test
  void theGracePeriodKeepsUnusedFiles() {
    Path pending = pathOf(orders.write(SECOND).get(0).location());
    GcOptions usual = new GcOptions(Retention.DEFAULT, GcOptions.DEFAULT_GRACE, false, false);

    ahead = Duration.ofDays(6);
    assertThat(gc(usual).young().files()).isEqualTo(1);
    assertThat(pending).exists();

    ahead = Duration.ofDays(8);
    assertThat(gc(usual).freed().files()).isEqualTo(1);
    assertThat(pending).doesNotExist();
  }

  @Test
  void touchesNothingOutsideItsOwnTableFolders() throws IOException {
    Path table = pathOf(orders.metadata().location());
    Path outside = put(folder.resolve("elsewhere/data.parquet"));
    Path link = Files.createSymbolicLink(table.resolve("link"), outside.getParent());
    Path chosen = folder.resolve("warehouse/chosen");
    lake.create("main", "own", TableShape.V2)
        .iceberg()
        .updateLocation()
        .setLocation(chosen.toString())
        .commit();
    Path chosenData =
        pathOf(lake.table("main", "own").append(FIRST).metadata().metadataFileLocation());
    lake.drop("main", "own");
    List<Path> strays =
        List.of(
            put(folder.resolve("warehouse/note")),
            put(table.resolveSibling("note")),
            put(table.resolveSibling("by-hand/note")),
            put(
                folder
                    .resolve("warehouse/moraine-00000000/db")
                    .resolve(table.getFileName())
                    .resolve("x")));

    assertThat(gc().freed().files()).isPositive();

    assertThat(strays).allSatisfy(file -> assertThat(file).exists());
    assertThat(List.of(outside, link, chosenData)).allSatisfy(file -> assertThat(file).exists());
  }

  @Test
  void twoTablesCanLiveInOneFolder() {
    lake.create("main", "guest", TableShape.V2)
        .iceberg()
        .updateLocation()
        .setLocation(orders.metadata().location())
        .commit();
    lake.table("main", "guest").append(SECOND);
    lake.drop("main", "orders");

    gc();

    assertRows("main", "guest", SECOND);
    assertThat(files(".parquet")).hasSize(1);
  }

  @Test
  void aCloneKeepsItsDroppedSourcesFiles() {
    lake.catalog()
        .tables()
        .cloneTable(lake.on("main"), TestLake.name("orders"), "main", TestLake.name("copy"));
    lake.drop("main", "orders");

    gc();
    assertRows("main", "copy", FIRST);

    lake.drop("main", "copy");
    gc();
    assertThat(files("")).map(Path::getFileName).map(Path::toString).containsExactly(".owner");
  }

  @Test
  void keepsDeleteFilesOfAllKindsAndFormatOne() {
    orders
        .append(SECOND, THIRD)
        .delete(WriteMode.POSITIONS_BY_FILE, Row.ids(2))
        .equalityDelete(FIRST);
    lake.create("main", "v3", TableShape.V3)
        .append(FIRST, SECOND)
        .delete(WriteMode.MERGE_ON_READ, Row.ids(1));
    lake.create("main", "v1", TableShape.V1).append(FIRST);

    gc();

    assertRows("main", "orders", THIRD);
    assertRows("main", "v3", SECOND);
    assertRows("main", "v1", FIRST);
  }

  @Test
  void keepsStatisticsFilesForAsLongAsTheyAreNamed() throws IOException {
    Path home = pathOf(orders.metadata().location());
    Path table = put(home.resolve("metadata/table.stats"));
    Path partitions = put(home.resolve("metadata/partitions.stats"));
    orders
        .iceberg()
        .updateStatistics()
        .setStatistics(
            new GenericStatisticsFile(orders.snapshotId(), table.toString(), 5, 1, List.of()))
        .commit();
    orders
        .iceberg()
        .updatePartitionStatistics()
        .setPartitionStatistics(
            ImmutableGenericPartitionStatisticsFile.builder()
                .snapshotId(orders.snapshotId())
                .path(partitions.toString())
                .fileSizeInBytes(5)
                .build())
        .commit();

    gc();
    assertThat(files(".stats")).containsExactlyInAnyOrder(table, partitions);

    replaceRows(orders, SECOND);
    gc();
    assertThat(files(".stats")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HOME/NAME",
        "file:HOME/NAME",
        "FILE://HOME/NAME",
        "file://localhostHOME/NAME",
        "file://HOME//NAME",
        "file://HOME/../data/./NAME",
        "LINK/NAME",
        "LINKED_FILE",
        "HOME/inner",
        "data/NAME",
        "file://hostHOME/NAME",
        "/mountHOME/NAME"
      })
  void knowsAFileHoweverItsPathIsSpelled(String spelling) throws IOException {
    String name = "a b%20c+100%#?.parquet";
    Path home = pathOf(orders.metadata().location()).resolve("data");
    Path live = put(home.resolve(name));
    Path checksum = put(home.resolve("." + name + ".crc"));
    List<Path> lookalikes =
        List.of(
            put(home.resolve(name.replace("%20", " "))),
            put(home.resolve(name.replace(" ", "%20"))),
            put(home.resolve(".gone.crc")));
    if (spelling.endsWith("inner")) {
      Files.createSymbolicLink(home.resolve("inner"), live);
    }
    String location =
        spelling
            .replace(
                "LINKED_FILE", Files.createSymbolicLink(folder.resolve("file"), live).toString())
            .replace("LINK", Files.createSymbolicLink(folder.resolve("link"), home).toString())
            .replace("HOME", home.toString())
            .replace("NAME", name);
    appendFile(location);

    gc();

    assertThat(List.of(live, checksum)).allSatisfy(file -> assertThat(file).exists());
    assertThat(lookalikes).allSatisfy(file -> assertThat(file).doesNotExist());
  }

  @Test
  void keepsTheTwinThatIsServedWithAHigherColumnCounter() {
    lake.branch("etl", "main");
    lake.table("etl", "orders").addColumn("email", Types.StringType.get());
    String twin = orders.metadata().metadataFileLocation();

    gc();
    assertThat(orders.metadata().metadataFileLocation()).isEqualTo(twin);

    deleteRef("etl");
    orders.append(SECOND);
    gc();
    assertThat(pathOf(twin)).doesNotExist();
  }

  @Test
  void readsEachSharedManifestOnce() {
    orders.fastAppend(SECOND).fastAppend(THIRD);
    for (int branch = 0; branch < 5; branch++) {
      lake.branch("b" + branch, "main");
      lake.table("b" + branch, "orders").fastAppend(row(10 + branch, "a", "own"));
    }

    assertThat(gc(Retention.DEFAULT).manifestsRead()).isEqualTo(3 + 5);
  }

  @ParameterizedTest
  @CsvSource({
    "-m0.avro,garble",
    "-m0.avro,cut",
    "-m0.avro,delete",
    "list,cut",
    "list,delete",
    ".metadata.json,cut",
    ".parquet,delete"
  })
  void damageStopsTheRunBeforeAnyDelete(String which, String damage) throws IOException {
    lake.create("main", "old", TableShape.V2);
    lake.drop("main", "old");
    Path victim =
        switch (which) {
          case "list" -> pathOf(orders.metadata().currentSnapshot().manifestListLocation());
          case ".metadata.json" -> pathOf(orders.metadata().metadataFileLocation());
          default -> files(which).get(0);
        };
    byte[] whole = Files.readAllBytes(victim);
    switch (damage) {
      case "delete" -> Files.delete(victim);
      case "cut" -> Files.write(victim, Arrays.copyOf(whole, whole.length - 30));
      default -> Files.write(victim, new byte[whole.length]);
    }
    List<Path> before = files("");

    assertRefused(ErrorCode.STORAGE_FAILURE, this::gc)
        .hasMessageContainingAll("db.orders", victim.toString());

    assertThat(files("")).isEqualTo(before);
    assertThat(verify().problems())
        .singleElement()
        .asString()
        .contains("db.orders", victim.toString());
    Files.write(victim, whole);
    assertThat(gc().freed().files()).isPositive();
    assertRows("main", "orders", FIRST);
  }

  @Test
  void aRestoredStoreCollectsNothingUntilItTakesTheWarehouseOver() throws IOException {
    Path mark = files(".owner").get(0);
    String original = Files.readString(mark);
    lake.close();
    try (RocksStorage storage = RocksStorage.open(folder.resolve("store"))) {
      WarehouseClaim.disown(storage);
    }
    reopen();
    String old = lake.head("main~1");

    assertRefused(ErrorCode.WAREHOUSE_NOT_OWNED, this::gc);
    gc(new GcOptions(NOTHING, Duration.ZERO, true, true));
    assertThat(mark).hasContent(original);
    assertRows(old, "orders");

    assertThat(gc(new GcOptions(NOTHING, Duration.ZERO, false, true)).freed().files()).isPositive();
    assertThat(Files.readString(mark)).isNotEqualTo(original);
  }

  @Test
  void aDamagedStoreDoesNotTakeTheWarehouseOver() throws IOException {
    Path mark = Files.writeString(files(".owner").get(0), "another");
    Files.delete(files(".parquet").get(0));

    assertRefused(
            ErrorCode.STORAGE_FAILURE, () -> gc(new GcOptions(NOTHING, Duration.ZERO, false, true)))
        .extracting("hint")
        .asString()
        .contains("passed retention: 2");

    assertThat(mark).hasContent("another");
  }

  @Test
  void aSweepStopsWhenAnotherStoreTakesOver() {
    List<Path> before = files("");

    assertRefused(
        ErrorCode.WAREHOUSE_NOT_OWNED,
        () ->
            gcWith(
                "Selecting files",
                () -> {
                  try {
                    Files.writeString(files(".owner").get(0), "another");
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                }));

    assertThat(files("")).isEqualTo(before);
  }

  private void appendFile(String location) {
    Table table = orders.iceberg();
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withPartitionPath("part=a")
                .withFileSizeInBytes(5)
                .withRecordCount(1)
                .build())
        .commit();
  }
}
