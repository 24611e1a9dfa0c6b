package io.moraine.versionstore;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Golden;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.ObservedStorage;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionStoreTest extends StoreFixture {
  @Test
  void startsWithAnEmptyRootCommitOnMain() {
    Commit root = store.history().commits().get(ref(MAIN).commit());

    assertThat(store.identity().defaultBranch()).isEqualTo(MAIN);
    assertThat(root.parents()).isEmpty();
    assertThat(contents(MAIN)).isEmpty();
  }

  @Test
  void keepsEverythingAcrossReopening(@TempDir Path folder) {
    StoreIdentity identity;
    Commit commit;
    try (Storage first = RocksStorage.open(folder)) {
      VersionStore created = VersionStore.open(first, clock(), 1 << 20);
      identity = created.identity();
      commit = landed(created.commit(MAIN, put("a", "1")));
    }

    try (Storage second = RocksStorage.open(folder)) {
      VersionStore reopened = VersionStore.open(second, clock(), 1 << 20);
      assertThat(reopened.identity()).isEqualTo(identity);
      assertThat(reopened.refs().find(MAIN).map(Ref::commit)).contains(commit.id());
      assertThat(reopened.history().findCommit(commit.id())).contains(commit);
      assertThat(reopened.tree(commit).get(utf8("a"))).isEqualTo(utf8("1"));
    }
  }

  @Test
  void adoptsAStoreThatAnotherServerCreatedFirst() {
    try (ObservedStorage empty = new ObservedStorage()) {
      AtomicReference<VersionStore> winner = new AtomicReference<>();
      empty.beforeNextPublish(() -> winner.set(VersionStore.open(empty.unobserved(), clock(), 0)));

      assertThat(VersionStore.open(empty, clock(), 0).identity())
          .isEqualTo(winner.get().identity());
    }
  }

  @Test
  void refusesANewerStoreUntouched() {
    storage.publish(
        List.of(), List.of(new Write(Space.STORE, StoreIdentity.KEY, Golden.hex("02"))));
    storage.resetCounts();

    assertThatThrownBy(() -> VersionStore.open(storage, clock(), 0))
        .hasMessageContaining("unknown format version 2");
    assertThat(storage.publishes()).isZero();
  }

  @Test
  void pinsTheIdentity() {
    StoreIdentity identity = new StoreIdentity(new UUID(1, 2), MAIN);

    Golden.assertFormat(
        identity,
        identity.encode(),
        StoreIdentity::decode,
        "01 0000000000000001 0000000000000002 046d61696e");
    assertThat(StoreIdentity.KEY.asUtf8()).isEqualTo("identity");
  }

  @Test
  void updatesAllRecordsOrNone() {
    RecordUpdate a = new RecordUpdate(utf8("a"), null, utf8("1"));
    RecordUpdate b = new RecordUpdate(utf8("b"), null, utf8("1"));

    assertThat(store.updateRecords(List.of(a))).isTrue();
    assertThat(store.updateRecords(List.of(b, a))).isFalse();
    assertThat(store.records(Bytes.EMPTY).toList())
        .containsExactly(new KeyValue(utf8("a"), utf8("1")));
  }
}
