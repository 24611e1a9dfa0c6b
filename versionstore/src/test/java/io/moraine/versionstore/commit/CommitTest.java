package io.moraine.versionstore.commit;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.StoreFixture;
import io.moraine.versionstore.commit.CommitOutcome.NoSuchBranch;
import io.moraine.versionstore.commit.CommitOutcome.RecordChanged;
import io.moraine.versionstore.commit.CommitOutcome.Rejected;
import io.moraine.versionstore.commit.Precondition.HeadIs;
import io.moraine.versionstore.commit.Precondition.KeyIs;
import io.moraine.versionstore.commit.Precondition.LineageIs;
import io.moraine.versionstore.commit.Precondition.NothingUnder;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.storage.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One writer at a time. */
class CommitTest extends StoreFixture {
  private static final Bytes CLAIM = utf8("claim");

  @Test
  void movesOnlyItsBranchInOneWrite() {
    Hash root = branchFromMain(ETL).commit();
    storage.resetCounts();

    Commit commit = commit(ETL, put("a", "1"));

    assertThat(storage.publishes()).isEqualTo(1);
    assertThat(commit.parents()).containsExactly(root);
    assertThat(otherServer().history().findCommit(ref(ETL).commit())).contains(commit);
    assertThat(contents(ETL)).isEqualTo(Map.of("a", "1"));
    assertThat(contents(MAIN)).isEmpty();
  }

  @Test
  void keyIsIgnoresOtherKeys() {
    commit(MAIN, put("a", "1", new KeyIs(utf8("a"), null)));
    commit(MAIN, put("b", "1"));
    commit(MAIN, put("a", "2", new KeyIs(utf8("a"), utf8("1"))));

    assertRejected(
        new KeyIs(utf8("a"), utf8("1")),
        new KeyIs(utf8("b"), null),
        new KeyIs(utf8("c"), utf8("1")));
  }

  @Test
  void nothingUnderAllowsOnlyItsExceptions() {
    Stream.of("ns", "ns/a", "ns/b", "nt").forEach(key -> commit(MAIN, put(key, "1")));

    assertRejected(new NothingUnder(utf8("ns/"), Set.of(utf8("ns/a"))));
    commit(MAIN, put("z", "1", new NothingUnder(utf8("ns/"), Set.of(utf8("ns/a"), utf8("ns/b")))));
  }

  @Test
  void headIsRefusesAnyLaterCommit() {
    HeadIs audited = new HeadIs(ref(MAIN).commit());
    commit(MAIN, put("a", "1", audited));

    assertRejected(audited);
  }

  @Test
  void lineageSurvivesCommitsButNoResetOrRecreation() {
    LineageIs original = new LineageIs(ref(MAIN).lineage());
    commit(MAIN, put("a", "1", original));
    Commit head = commit(MAIN, put("a", "2", original));

    store.refs().reset(ref(MAIN), head.id(), INFO);
    assertRejected(original);

    LineageIs afterReset = new LineageIs(ref(MAIN).lineage());
    store.refs().delete(ref(MAIN), INFO);
    store.refs().create(MAIN, Ref.Kind.BRANCH, head.id(), INFO);
    assertRejected(original, afterReset);
  }

  @Test
  void refusesATagAndAnUnknownName() {
    assertThat(store.commit(ETL, put("a", "1"))).isEqualTo(new NoSuchBranch());

    store.refs().create(ETL, Ref.Kind.TAG, ref(MAIN).commit(), INFO);
    assertThat(store.commit(ETL, put("a", "1"))).isEqualTo(new NoSuchBranch());
  }

  @Test
  void updatesRecordsWithTheCommitOrNotAtAll() {
    commit(MAIN, put("a", new RecordUpdate(CLAIM, null, utf8("a"))));

    CommitOutcome outcome =
        store.commit(
            MAIN,
            put(
                "b",
                new RecordUpdate(utf8("free"), null, utf8("b")),
                new RecordUpdate(CLAIM, null, utf8("b"))));

    assertThat(outcome).isEqualTo(new RecordChanged(CLAIM));
    assertThat(contents(MAIN)).containsOnlyKeys("a");
    assertThat(store.records(Bytes.EMPTY).toList()).containsExactly(new KeyValue(CLAIM, utf8("a")));

    commit(MAIN, put("c", new RecordUpdate(CLAIM, utf8("a"), null)));
    assertThat(store.record(CLAIM)).isNull();
  }

  @Test
  void storesAMergeWithItsChanges() {
    branchFromMain(ETL);
    Commit target = commit(MAIN, put("a", "1"));
    commit(ETL, put("b", "1"));
    nowMillis.set(9000);
    Commit source = commit(ETL, put("b", "2"));
    nowMillis.set(2000);
    Change change =
        new Change(
            new UUID(1, 2), Change.Kind.EDIT, List.of(), null, utf8("v"), Change.Omitted.NONE);

    Commit merged = commit(MAIN, merge(source.id(), change));

    assertThat(merged.parents()).containsExactly(target.id(), source.id());
    assertThat(reflog(MAIN).get(0).operation()).isEqualTo(RefMove.Operation.MERGE);
    assertThat(store.history().findChange(change.id()))
        .contains(new ChangeRecord(change, merged.id(), source.generation() + 1, 9000));
  }

  private void assertRejected(Precondition... failing) {
    List<Precondition> all = new ArrayList<>(List.of(failing));
    all.add(new KeyIs(utf8("never set"), null));
    storage.resetCounts();

    assertThat(store.commit(MAIN, put("rejected", "1", all.toArray(Precondition[]::new))))
        .isEqualTo(new Rejected(List.of(failing)));
    assertThat(storage.publishes()).isZero();
  }
}
