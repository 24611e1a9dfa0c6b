package io.moraine.core.gc;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.entry.Lake;
import io.moraine.core.revision.Fence;
import io.moraine.core.testing.TestLake;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Scans;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What collection stores, and what verification makes of a damaged store. */
class StoredStateTest extends CollectedLake {
  @Test
  void theFencesRecordsKeepTheirFormat() {
    Hash commit = Hash.parse("aa".repeat(32));
    Hash other = Hash.parse("bb".repeat(32));
    Fence fence = lake.catalog().revisions().fence();
    Fence.State run = fence.raise(300, 200L);
    fence.condemn(List.of(commit), run);
    fence.expireCondemned(run, kept -> false);
    fence.condemn(List.of(other), run);
    fence.expireVersions(List.of(new UUID(1, 2)));
    Map<String, String> found = new HashMap<>();

    withStorage(
        storage -> {
          Scans.of(storage, Space.RECORDS, Bytes.utf8("fence"))
              .forEach(record -> found.put(record.key().toString(), record.value().toString()));
          WarehouseClaim.disown(storage);
          assertThat(storage.get(Space.RECORDS, Bytes.utf8("warehouse-claim")).toString())
              .matches("01[0-9a-f]{32}");
        });

    assertThat(found)
        .isEqualTo(
            Map.of(
                Bytes.utf8("fence").toString(),
                "0101ac0201c801",
                Bytes.utf8("fence/commit/").toString() + commit,
                "0100",
                Bytes.utf8("fence/commit/").toString() + other,
                "0101",
                Bytes.utf8("fence/version/") + "00000000000000010000000000000002",
                "0100"));
    assertThat(lake.catalog().revisions().fence().state().sweepingBeforeMillis())
        .as("a sweep ends with its process")
        .isNull();
  }

  @Test
  void theStoreShrinksToWhatIsRetained() {
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(SECOND).append(THIRD);
    deleteRef("etl");

    gc();

    withStorage(
        storage -> {
          assertThat(Scans.of(storage, Space.NODES, Bytes.EMPTY)).as("the head's").hasSize(1);
          assertThat(Scans.of(storage, Space.COMMITS, Bytes.EMPTY)).as("main's log").hasSize(4);
          assertThat(Scans.of(storage, Space.CHANGES, Bytes.EMPTY)).hasSize(3);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "NODES,flip,does not have its hash",
    "NODES,delete,is missing",
    "COMMITS,flip,does not have its hash",
    "COMMITS,delete,is missing",
    "CHANGES,delete,is missing"
  })
  void verifyFindsDamageInTheStore(Space space, String damage, String words) {
    Lake earlier = lake.catalog().revisions().lake("main~1");
    Bytes key =
        switch (space) {
          case NODES -> earlier.commit().root().bytes();
          case COMMITS -> earlier.commit().id().bytes();
          default ->
              new Encoder()
                  .uuid(earlier.requireTableOrView(TestLake.name("orders")).change())
                  .toBytes();
        };
    withStorage(
        storage -> {
          byte[] value = storage.get(space, key).array();
          value[value.length - 2] ^= 1;
          storage.publish(
              List.of(),
              List.of(new Write(space, key, damage.equals("flip") ? Bytes.wrap(value) : null)));
        });

    assertThat(verify().problems()).anySatisfy(problem -> assertThat(problem).contains(words));
  }

  @Test
  void verifyCountsWhatItChecked() {
    assertThat(verify()).isEqualTo(new VerifyReport(4 + 3, 4, files("").size() - 1, 0, List.of()));
  }

  private void withStorage(Consumer<Storage> action) {
    lake.close();
    try (RocksStorage storage = RocksStorage.open(folder.resolve("store"))) {
      action.accept(storage);
    }
    reopen();
  }
}
