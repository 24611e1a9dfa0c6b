package io.moraine.versionstore;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.storage.ObservedStorage;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import io.moraine.versionstore.tree.Edit;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads and writes on 100,000 keys with the cache off: they follow the change, not the size. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CostTest {
  private static final int KEYS = 100_000;
  private static final int HEIGHT = 3;
  private static final CommitInfo INFO = CommitInfo.of("ada", "Load");

  private final ObservedStorage storage = new ObservedStorage();
  private final VersionStore store = VersionStore.open(storage, Clock.systemUTC(), 0);
  private Commit large;

  @BeforeAll
  void load() {
    Bytes value = utf8("v".repeat(160));
    List<Edit> edits = IntStream.range(0, KEYS).mapToObj(i -> new Edit(key(i), value)).toList();
    large = commit(new RefName("main"), edits);
    assertThat(store.tree(large).height()).isEqualTo(HEIGHT);
  }

  @AfterAll
  void closeStorage() {
    storage.close();
  }

  @Test
  void aLookUpReadsOnePath() {
    storage.resetCounts();

    assertThat(store.tree(large).get(key(54_321))).isNotNull();
    assertThat(storage.reads()).isEqualTo(HEIGHT);
  }

  @Test
  void aPageReadsItsOwnLeaves() {
    storage.resetCounts();

    assertThat(store.tree(large).scan(Bytes.EMPTY, key(54_321)).limit(100).toList()).hasSize(100);
    assertThat(storage.reads()).isLessThanOrEqualTo(HEIGHT + 10);
  }

  @Test
  void aBranchWritesNoNode() {
    storage.resetCounts();

    branch("empty");

    assertThat(storage.reads()).isLessThanOrEqualTo(3);
    assertThat(storage.written(Space.NODES)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 100})
  void anUpdateWritesOnePathPerKey(int changed) {
    RefName branch = branch("update" + changed);
    List<Edit> edits =
        IntStream.range(0, changed).mapToObj(i -> new Edit(key(i * 997), utf8("new"))).toList();
    storage.resetCounts();

    Commit commit = commit(branch, edits);

    // The other two reads are the ref and its commit.
    assertThat(storage.reads()).isLessThanOrEqualTo(2 + changed * HEIGHT);
    assertThat(storage.written(Space.NODES).size()).isLessThanOrEqualTo(changed * HEIGHT);
    assertThat(readsToDiff(large, commit, changed)).isLessThanOrEqualTo(2 * changed * HEIGHT);
  }

  @Test
  void insertionsAndRemovalsMoveOnlyNearbyCuts() {
    RefName branch = branch("reshape");
    Commit before = large;
    for (int i = 0; i < 200; i++) {
      Bytes key = key(i * 499);
      Edit edit = i % 2 == 0 ? new Edit(key, null) : new Edit(key.successor(), utf8("new"));
      storage.resetCounts();

      Commit after = commit(branch, List.of(edit));

      assertThat(storage.reads()).isLessThanOrEqualTo(2 + 2 * HEIGHT);
      assertThat(storage.written(Space.NODES).size()).isLessThanOrEqualTo(2 * HEIGHT);
      assertThat(readsToDiff(before, after, 1)).isLessThanOrEqualTo(4 * HEIGHT);
      before = after;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 100})
  void aMergeBaseReadsOnlyTheDivergence(int divergence) {
    Commit fork = chain(large, "shared", 5000);
    Commit left = chain(fork, "left", divergence);
    Commit right = chain(fork, "right", divergence);
    storage.resetCounts();

    assertThat(store.history().commits().mergeBases(left.id(), right.id())).containsExactly(fork);
    assertThat(storage.reads()).isLessThanOrEqualTo(2 * divergence + 2);
  }

  private int readsToDiff(Commit before, Commit after, int differences) {
    storage.resetCounts();
    assertThat(store.tree(before).diff(store.tree(after), Bytes.EMPTY).toList())
        .hasSize(differences);
    return storage.reads();
  }

  /** Stores a run of commits in one write, and returns the last. */
  private Commit chain(Commit start, String message, int length) {
    List<Write> writes = new ArrayList<>();
    Commit head = start;
    for (int i = 0; i < length; i++) {
      head = Commit.create(List.of(head), head.root(), 0, CommitInfo.of("ada", message));
      writes.add(head.toWrite());
    }
    storage.publish(List.of(), writes);
    return head;
  }

  private RefName branch(String name) {
    return store
        .refs()
        .create(new RefName(name), Ref.Kind.BRANCH, large.id(), INFO)
        .orElseThrow()
        .name();
  }

  private Commit commit(RefName branch, List<Edit> edits) {
    return StoreFixture.landed(store.commit(branch, CommitRequest.of(INFO, List.of(), edits)));
  }

  private static Bytes key(int number) {
    return utf8("sales/table_" + (1_000_000 + number));
  }
}
