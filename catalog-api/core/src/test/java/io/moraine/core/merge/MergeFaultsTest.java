package io.moraine.core.merge;

import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.diff.Manifests;
import io.moraine.format.merge.Rule;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Damaged files and busy writers. */
class MergeFaultsTest extends TwoBranches {
  /** A file of a table's newest commit. */
  enum Part {
    MANIFEST,
    MANIFEST_LIST,
    METADATA;

    String of(TestTable table) {
      Snapshot snapshot = table.metadata().currentSnapshot();
      return switch (this) {
        case MANIFEST -> snapshot.dataManifests(table.iceberg().io()).get(0).path();
        case MANIFEST_LIST -> snapshot.manifestListLocation();
        case METADATA -> table.metadata().metadataFileLocation();
      };
    }
  }

  /** Whose file is damaged, and what the merge would do with it. */
  enum Case {
    REUSED_SOURCE,
    REPLAYED_SOURCE,
    TARGET
  }

  static Stream<Object[]> faults() {
    return Stream.of(Case.values())
        .flatMap(where -> Stream.of(Part.values()).map(part -> new Object[] {where, part}));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aDamagedFileIsNamedAndLeavesTheTargetAsItWas(Case where, Part part) throws IOException {
    start(TableShape.V2);
    etl.fastAppend(c(5));
    if (where != Case.REUSED_SOURCE) {
      main.fastAppend(c(6));
    }
    String location = part.of(where == Case.TARGET ? main : etl);
    byte[] whole = Files.readAllBytes(pathOf(location));
    String head = lake.head("main");
    forgetCachedMetadata();

    Files.delete(pathOf(location));
    refused(ETL, Rule.UNREADABLE, location);

    Files.write(pathOf(location), Arrays.copyOf(whole, whole.length - 20));
    Set<Path> files = warehouseFiles();
    assertThatThrownBy(this::merge)
        .hasMessageContaining(location)
        .extracting(failure -> CatalogException.from(failure).code())
        .isEqualTo(ErrorCode.STORAGE_FAILURE);
    assertThat(lake.head("main")).isEqualTo(head);
    assertThat(warehouseFiles()).isEqualTo(files);

    Files.write(pathOf(location), whole);
    merge();
    assertThat(main.rows()).contains(c(5));
  }

  @Test
  void aManifestListThatIsCutOffAnywhereRemovesNoRows() throws IOException {
    start(TableShape.V2);
    String location = Part.MANIFEST_LIST.of(etl.fastAppend(c(5)));
    main.fastAppend(c(6));
    byte[] whole = Files.readAllBytes(pathOf(location));

    // The cuts run through the only block, and past its start into the header.
    for (int length = whole.length - 1; length > whole.length - 400; length--) {
      Files.write(pathOf(location), Arrays.copyOf(whole, length));
      assertThatThrownBy(this::merge)
          .isInstanceOf(WarehouseException.class)
          .hasMessageContaining(location);
    }
  }

  @Test
  void aSnapshotWithoutTotalsIsCheckedByItsListsEnd() throws IOException {
    Snapshot snapshot = create(TableShape.V2).metadata().currentSnapshot();
    Snapshot bare =
        SnapshotParser.fromJson(SnapshotParser.toJson(snapshot).replace("total-", "other-"));
    Manifests manifests = new Manifests(main.iceberg().io(), main.metadata().specsById());
    assertThat(manifests.of(bare)).hasSize(1);

    Path list = pathOf(snapshot.manifestListLocation());
    Files.write(list, Arrays.copyOf(Files.readAllBytes(list), (int) Files.size(list) - 20));
    assertThatThrownBy(() -> manifests.of(bare)).hasMessageContaining("cut off");
  }

  @ParameterizedTest
  @EnumSource
  void aFileThatADeclarationNeedsIsMissing(Part part) throws IOException {
    start(TableShape.V2);
    lake.create("etl", "report", TableShape.V2);
    String location = part.of(main.fastAppend(c(6)));
    Files.delete(pathOf(location));

    refused(ETL.replacing(T, null), Rule.UNREADABLE, location);
  }

  @Test
  void snapshotsWhereTheServerMustNotLookAreReusedButNotReplayed() {
    lake.create("main", "t", TableShape.V2);
    fork();
    branch("busy", "main").append(c(5));
    String list = folder.resolve("outside.avro").toUri().toString();
    Snapshot snapshot =
        SnapshotParser.fromJson(
            """
            {"snapshot-id": 1, "sequence-number": 1, "timestamp-ms": %d, "manifest-list": "%s",
             "summary": {"operation": "append"}}
            """
                .formatted(clock.millis(), list));
    TableMetadata base = etl.metadata();
    etl.iceberg()
        .operations()
        .commit(base, TableMetadata.buildFrom(base).setBranchSnapshot(snapshot, "main").build());

    refused("busy", () -> lake.merge("etl", "busy"), Rule.UNREADABLE, list);
    merge();
    assertThat(main.snapshotId()).isEqualTo(1);
  }

  @Test
  void aMergeLandsWhileAWriterKeepsCommittingToItsTable() throws Exception {
    start(TableShape.V2);
    etl.append(c(5)).append(c(6)).delete(WriteMode.COPY_ON_WRITE, Row.ids(1));
    CountDownLatch isWriting = new CountDownLatch(1);
    AtomicBoolean hasLanded = new AtomicBoolean();
    CompletableFuture<List<Long>> writer =
        CompletableFuture.supplyAsync(
            () -> {
              List<Long> written = new ArrayList<>();
              try {
                for (boolean isLast = false; !isLast; ) {
                  isLast = hasLanded.get();
                  long id = 100L + written.size();
                  main.fastAppend(b(id));
                  written.add(id);
                  isWriting.countDown();
                }
              } finally {
                isWriting.countDown();
              }
              return written;
            },
            task -> new Thread(task).start());

    isWriting.await();
    try {
      merge();
    } finally {
      hasLanded.set(true);
    }

    List<Long> expected = new ArrayList<>(List.of(2L, 3L, 4L, 5L, 6L));
    expected.addAll(writer.get());
    assertThat(idsOf(main)).isEqualTo(expected);
  }

  private void forgetCachedMetadata() {
    close();
    open();
  }
}
