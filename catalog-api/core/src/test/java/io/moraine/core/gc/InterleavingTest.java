package io.moraine.core.gc;

import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.versionstore.ref.Ref;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.rest.requests.ImmutableRegisterTableRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes in the middle of a collection, and collections in the middle of a write. */
class InterleavingTest extends CollectedLake {
  @Test
  void aBranchFromACondemnedCommitSavesIt() {
    String old = lake.head("main");
    replaceRows(orders, SECOND);

    gcWith("Reading commits", () -> lake.branch("late", old));

    assertRows("late", "orders", FIRST);
    assertRows(old, "orders", FIRST);
  }

  @Test
  void aRestoreFromACondemnedCommitKeepsItsFiles() {
    String old = lake.head("main");
    replaceRows(orders, SECOND);

    gcWith("Reading commits", () -> restore(old));

    assertRows("main", "orders", FIRST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"branch", "restore", "clone"})
  void aWriteThatBeganBeforeItsSourceExpiredIsRefused(String write) {
    String old = lake.head("main");
    replaceRows(orders, SECOND);
    String head = lake.head("main");
    onClock.set(this::gc);

    assertRefused(
        ErrorCode.PAST_RETENTION,
        () -> {
          switch (write) {
            case "branch" -> lake.branch("late", old);
            case "restore" -> restore(old);
            default ->
                lake.catalog()
                    .tables()
                    .cloneTable(
                        lake.on("main"), TestLake.name("orders"), old, TestLake.name("copy"));
          }
        });

    assertThat(lake.head("main")).isEqualTo(head);
    assertThat(verify().problems()).isEmpty();
  }

  /** Only from the second collection on does a draft ask whether a version has expired. */
  @ParameterizedTest
  @ValueSource(strings = {"restore", "merge"})
  void aVersionThatExpiresUnderAPlanIsPastRetentionAndNoInternalError(String write) {
    gc();
    lake.branch("etl", "main");
    lake.create("etl", "fresh", TableShape.V2);
    MergeOptions old = MergeOptions.of(lake.head("etl"));
    lake.table("etl", "fresh").set("owner", "me");
    lake.catalog().refs().create(Ref.Kind.TAG, "later", "etl", TestLake.CALLER);
    deleteRef("etl");
    orders.append(SECOND);
    String head = lake.head("main");
    onClock.set(this::gc);

    assertRefused(
        ErrorCode.PAST_RETENTION,
        () -> {
          if (write.equals("merge")) {
            lake.merge(old, "main");
          } else {
            lake.catalog().restores().restoreAll(lake.on("main"), old);
          }
        });

    assertThat(lake.head("main")).isEqualTo(head);
    assertRows("main", "orders", FIRST, SECOND);
  }

  @Test
  void aCommitWhoseMetadataWasCollectedIsMadeAgain() {
    onClock.set(this::gc);

    orders.set("owner", "me");

    assertThat(onClock).hasNullValue();
    assertThat(orders.metadata().properties()).containsEntry("owner", "me");
    assertRows("main", "orders", FIRST);
  }

  @Test
  void aWriteThatOutlastedTheGracePeriodIsRefused() {
    DataFile slow = orders.write(SECOND).get(0);
    gc();

    assertRefused(ErrorCode.INVALID_REQUEST, () -> append(slow))
        .hasMessageContainingAll(slow.location(), "grace period");

    assertRows("main", "orders", FIRST);
  }

  @Test
  void aSlowWriteThatLandsBeforeTheSweepIsMarkedAgain() {
    DataFile slow = orders.write(SECOND).get(0);

    gcWith("Selecting files", () -> append(slow));

    assertRows("main", "orders", FIRST, SECOND);
  }

  @Test
  void aSlowWriteIsTurnedAwayDuringTheSweep() {
    DataFile slow = orders.write(SECOND).get(0);

    gcWith("Deleting files", () -> assertRefused(ErrorCode.BUSY, () -> append(slow)));

    assertRows("main", "orders", FIRST);
  }

  @Test
  void anOldFileThatIsWrittenAgainIsNoLongerOld() {
    DataFile file = orders.write(SECOND).get(0);
    File stored = pathOf(file.location()).toFile();
    ahead = Duration.ofSeconds(-1);
    stored.setLastModified(0);

    gcWith("Selecting files", () -> stored.setLastModified(System.currentTimeMillis()));
    append(file);

    assertRows("main", "orders", FIRST, SECOND);
  }

  @Test
  void commitsAreCheckedForAWhileWhateverTheGracePeriod() {
    DataFile moved = orders.write(SECOND).get(0);
    pathOf(moved.location()).toFile().setLastModified(0);
    gc(new GcOptions(Retention.DEFAULT, GcOptions.DEFAULT_GRACE, false, false));

    assertRefused(ErrorCode.INVALID_REQUEST, () -> append(moved));
  }

  @Test
  void aTableThatMovedOutIsNotRegisteredWithoutItsOldFiles() {
    orders
        .iceberg()
        .updateLocation()
        .setLocation(folder.resolve("warehouse/chosen").toString())
        .commit();
    orders.fastAppend(SECOND).maintenance().expireAllBut(1);
    Path metadata = pathOf(orders.metadata().metadataFileLocation());
    lake.drop("main", "orders");
    gc();

    assertRefused(ErrorCode.INVALID_REQUEST, () -> register(metadata))
        .hasMessageContaining("is gone");
  }

  /**
   * The clock is ahead of the storage's, as it is of a bucket's whole seconds, so the new file
   * looks old.
   */
  @Test
  void whatTheServerWritesDuringTheSweepStaysWhateverItsTime() {
    ahead = Duration.ofMinutes(1);
    AtomicBoolean hasWritten = new AtomicBoolean();

    lake.catalog()
        .collector()
        .collect(
            ALL_OUT,
            (phase, done, total) -> {
              if (lake.catalog().revisions().fence().state().sweepingBeforeMillis() != null
                  && !hasWritten.getAndSet(true)) {
                orders.set("owner", "me");
              }
            });

    assertThat(orders.metadata().properties()).containsEntry("owner", "me");
    assertRows("main", "orders", FIRST);
  }

  @Test
  void aFreshWriteLandsDuringTheSweep() {
    ahead = Duration.ofSeconds(-1);
    files("").forEach(file -> file.toFile().setLastModified(0));

    gcWith("Deleting files", () -> orders.append(SECOND));

    assertRows("main", "orders", FIRST, SECOND);
  }

  @Test
  void oldMetadataIsRegisteredOnlyWhileItIsWhole() throws IOException {
    Path old = pathOf(orders.metadata().metadataFileLocation());
    Path copy = Files.copy(old, folder.resolve("warehouse/copy.metadata.json"));
    lake.drop("main", "orders");

    gcWith(
        "Deleting files",
        () -> {
          assertRefused(ErrorCode.BUSY, () -> register(old));
          assertRefused(ErrorCode.BUSY, () -> register(copy));
        });

    assertRefused(ErrorCode.INVALID_REQUEST, () -> register(copy)).hasMessageContaining("is gone");
    assertThat(lake.exists("main", "again")).isFalse();
  }

  @Test
  void metadataThatIsRegisteredBeforeTheSweepIsMarkedAgain() {
    Path old = pathOf(orders.metadata().metadataFileLocation());
    lake.drop("main", "orders");

    gcWith("Selecting files", () -> register(old));

    assertRows("main", "again", FIRST);
  }

  private void restore(String from) {
    lake.catalog().restores().restoreAll(lake.on("main"), MergeOptions.of(from));
  }

  private void append(DataFile file) {
    orders.iceberg().newFastAppend().appendFile(file).commit();
  }

  private void register(Path metadata) {
    lake.catalog()
        .tables()
        .register(
            lake.on("main"),
            TestLake.name("again"),
            ImmutableRegisterTableRequest.builder()
                .name("again")
                .metadataLocation(metadata.toString())
                .build());
  }
}
