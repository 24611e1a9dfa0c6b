package io.moraine.versionstore.commit;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.moraine.versionstore.StoreFixture;
import io.moraine.versionstore.Threads;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.CommitOutcome.NoSuchBranch;
import io.moraine.versionstore.commit.CommitOutcome.RecordChanged;
import io.moraine.versionstore.commit.CommitOutcome.Rejected;
import io.moraine.versionstore.commit.Precondition.KeyIs;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Golden;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.Refs;
import io.moraine.versionstore.storage.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Writers that meet, and writes that fail. The timeout only turns a deadlock into a failure. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommitQueuesTest extends StoreFixture {
  private static final Bytes CLAIM = utf8("claim");
  private static final KeyIs A_IS_ABSENT = new KeyIs(utf8("a"), null);

  private final CompletableFuture<Void> gate = new CompletableFuture<>();

  @Test
  void waitingWritersShareAWrite() throws Exception {
    holdMain();
    List<Future<CommitOutcome>> writers =
        IntStream.range(0, 150).mapToObj(i -> enqueue(put("key" + i, "1"))).toList();
    gate.complete(null);

    List<Commit> acknowledged = new ArrayList<>();
    for (Future<CommitOutcome> writer : writers) {
      acknowledged.add(0, landed(writer.get()));
    }
    // The held commit, a full batch, and the rest.
    assertThat(storage.publishes()).isEqualTo(3);
    assertThat(mainLog()).startsWith(acknowledged.toArray(Commit[]::new));
    assertThat(contents(MAIN)).hasSize(151);
    VersionStore reader = otherServer();
    for (Commit commit : acknowledged) {
      assertThat(reader.tree(commit).scan(Bytes.EMPTY, Bytes.EMPTY).count())
          .isEqualTo(commit.generation() - 1);
    }
  }

  @Test
  void aWriterSeesThoseBeforeItInItsBatch() throws Exception {
    holdMain();
    var first = enqueue(put("a", "1", A_IS_ABSENT));
    var second = enqueue(put("a", "2", A_IS_ABSENT));
    var claims = enqueue(put("b", new RecordUpdate(CLAIM, null, utf8("b"))));
    var claimsToo = enqueue(put("c", new RecordUpdate(CLAIM, null, utf8("c"))));
    var takesOver = enqueue(put("d", new RecordUpdate(CLAIM, utf8("b"), utf8("d"))));
    gate.complete(null);

    assertThat(second.get()).isEqualTo(new Rejected(List.of(A_IS_ABSENT)));
    assertThat(claimsToo.get()).isEqualTo(new RecordChanged(CLAIM));
    assertThat(mainLog())
        .startsWith(landed(takesOver.get()), landed(claims.get()), landed(first.get()));
    assertThat(store.record(CLAIM)).isEqualTo(utf8("d"));
  }

  @Test
  void aBrokenRequestFailsAlone() throws Exception {
    Change unwritable =
        new Change(new UUID(1, 2), Change.Kind.EDIT, List.of(), null, null, Change.Omitted.NONE);
    Hash root = ref(MAIN).commit();
    holdMain();
    var first = enqueue(put("a", "1"));
    var unknownParent = enqueue(merge(Golden.HASH_A));
    var failsLate = enqueue(merge(root, unwritable));
    gate.complete(null);

    assertThatThrownBy(unknownParent::get).hasCauseInstanceOf(CorruptRecordException.class);
    assertThatThrownBy(failsLate::get).hasCauseInstanceOf(NullPointerException.class);
    assertThat(mainLog()).hasSize(3).startsWith(landed(first.get()));
    assertThat(reflog(MAIN)).hasSize(3);
  }

  @Test
  void aHeldBranchDoesNotHoldAnother() {
    branchFromMain(ETL);
    Future<CommitOutcome> held = holdMain();

    commit(ETL, put("a", "1"));

    assertThat(held).isNotDone();
    gate.complete(null);
    commit(MAIN, put("b", "1"));
  }

  @Test
  void aFailedWriteFailsItsWholeBatchAndNoOther() {
    holdMain();
    storage.beforeNextPublish(CommitQueuesTest::failToWrite);
    var first = enqueue(put("a", "1"));
    // Its rejection rests on a commit that never lands.
    var second = enqueue(put("a", "2", A_IS_ABSENT));
    var third = enqueue(put("b", new RecordUpdate(CLAIM, null, utf8("b"))));
    gate.complete(null);

    for (Future<CommitOutcome> writer : List.of(first, second, third)) {
      assertThatThrownBy(writer::get).hasCauseInstanceOf(StorageException.class);
    }
    assertThat(contents(MAIN)).containsOnlyKeys("held");
    assertThat(reflog(MAIN)).hasSize(2);
    assertThat(store.record(CLAIM)).isNull();

    commit(MAIN, put("a", "1"));
    assertThat(contents(MAIN)).containsOnlyKeys("held", "a");
  }

  @Test
  void buildsOnAWriteThatLandedThoughItFailed() {
    storage.afterNextPublish(CommitQueuesTest::failToWrite);
    assertThatThrownBy(() -> store.commit(MAIN, put("a", "1")))
        .isInstanceOf(StorageException.class);

    commit(MAIN, put("b", "1"));

    assertThat(contents(MAIN)).containsOnlyKeys("a", "b");
    assertThat(mainLog()).hasSize(3);
  }

  @Test
  void checksAgainAfterLosingToAnotherServer() {
    storage.beforeNextPublish(() -> otherServer().commit(MAIN, put("a", "theirs")));
    assertThat(store.commit(MAIN, put("a", "ours", A_IS_ABSENT))).isInstanceOf(Rejected.class);

    storage.beforeNextPublish(() -> otherServer().commit(MAIN, put("b", "theirs")));
    commit(MAIN, put("c", "ours"));

    assertThat(contents(MAIN)).isEqualTo(Map.of("a", "theirs", "b", "theirs", "c", "ours"));
  }

  @Test
  void noticesARecordThatChangedJustBeforeTheWrite() {
    RecordUpdate claim = new RecordUpdate(CLAIM, null, utf8("1"));
    storage.beforeNextPublish(() -> otherServer().updateRecords(List.of(claim)));

    assertThat(store.commit(MAIN, put("a", claim))).isEqualTo(new RecordChanged(CLAIM));
    assertThat(contents(MAIN)).isEmpty();
  }

  @Test
  void doesNotReviveABranchDeletedJustBeforeTheWrite() {
    Ref branch = branchFromMain(ETL);
    storage.beforeNextPublish(() -> otherServer().refs().delete(branch, INFO));

    assertThat(store.commit(ETL, put("a", "1"))).isEqualTo(new NoSuchBranch());
    assertThat(store.refs().find(ETL)).isEmpty();
  }

  @Test
  void givesUpOnABranchThatNeverStandsStill() {
    Refs other = otherServer().refs();
    for (int i = 0; i < 100; i++) {
      storage.beforeNextPublish(() -> other.reset(ref(MAIN), ref(MAIN).commit(), INFO));
    }

    assertThatThrownBy(() -> store.commit(MAIN, put("a", "1")))
        .hasMessage("main was moved from outside 100 times in a row");
    assertThat(contents(MAIN)).isEmpty();
  }

  /** Each server makes fewer commits than a batch has attempts, so neither can be starved. */
  @Test
  void twoServersLoseNothing() {
    List<VersionStore> servers = List.of(store, otherServer());
    Set<Commit> acknowledged = ConcurrentHashMap.newKeySet();

    Threads.inParallel(
        12,
        writer -> {
          for (int i = 0; i < 16; i++) {
            acknowledged.add(
                landed(servers.get(writer % 2).commit(MAIN, put(writer + "/" + i, "1"))));
          }
        });

    assertThat(contents(MAIN)).hasSize(192);
    assertThat(mainLog()).hasSize(193).containsAll(acknowledged);
    assertThat(reflog(MAIN).stream().map(RefMove::after).toList())
        .isEqualTo(mainLog().stream().map(Commit::id).toList());
  }

  /** Keeps a commit at the door of the storage until the gate opens, so that others queue up. */
  @CanIgnoreReturnValue
  private Future<CommitOutcome> holdMain() {
    storage.resetCounts();
    storage.beforeNextPublish(gate::join);
    return enqueue(put("held", "1"));
  }

  private Future<CommitOutcome> enqueue(CommitRequest request) {
    return Threads.startUntilWaiting(() -> store.commit(MAIN, request));
  }

  private List<Commit> mainLog() {
    return otherServer().history().commits().log(List.of(ref(MAIN).commit()), 1000).items();
  }

  private static void failToWrite() {
    throw new StorageException("The disk is full", null);
  }
}
