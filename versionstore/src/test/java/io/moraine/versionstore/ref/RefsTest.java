package io.moraine.versionstore.ref;

import static io.moraine.versionstore.ref.RefMove.Operation.COMMIT;
import static io.moraine.versionstore.ref.RefMove.Operation.CREATE;
import static io.moraine.versionstore.ref.RefMove.Operation.DELETE;
import static io.moraine.versionstore.ref.RefMove.Operation.RESET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.versionstore.StoreFixture;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.storage.Space;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RefsTest extends StoreFixture {
  private final Refs refs = store.refs();
  private final Hash root = ref(MAIN).commit();

  @Test
  void refusesANameThatIsTaken() {
    assertThat(refs.create(MAIN, Ref.Kind.TAG, root, INFO)).isEmpty();
    assertThat(reflog(MAIN)).hasSize(1);
  }

  @Test
  void listsByPrefixInPages() {
    Stream.of("etl", "etl/b", "etl/a", "etl/a/x", "etm")
        .map(RefName::new)
        .forEach(this::branchFromMain);

    assertThat(names("", "", 10))
        .containsExactly("etl", "etl/a", "etl/a/x", "etl/b", "etm", "main");
    assertThat(names("etl/", "", 1)).containsExactly("etl/a");
    assertThat(names("etl/", "etl/a", 10)).containsExactly("etl/a/x", "etl/b");
  }

  @Test
  void logsEveryMoveAcrossDeletion() {
    branchFromMain(ETL);
    branchFromMain(new RefName("etl/other"));
    Hash loaded = commit(ETL, put("a", "1")).id();
    refs.reset(ref(ETL), root, INFO);
    refs.delete(ref(ETL), INFO);
    assertThat(refs.find(ETL)).isEmpty();
    refs.create(ETL, Ref.Kind.TAG, loaded, INFO);

    assertThat(reflog(ETL))
        .extracting(RefMove::sequence, RefMove::operation, RefMove::before, RefMove::after)
        .containsExactly(
            tuple(5L, CREATE, null, loaded),
            tuple(4L, DELETE, root, null),
            tuple(3L, RESET, loaded, root),
            tuple(2L, COMMIT, root, loaded),
            tuple(1L, CREATE, null, root));
    assertThat(refs.log(ETL, nowMillis.get(), 3, 2)).isEqualTo(reflog(ETL).subList(2, 4));
    assertThat(ref(ETL)).isEqualTo(new Ref(ETL, Ref.Kind.TAG, loaded, 5, 5, nowMillis.get()));
  }

  @Test
  void findsWhereARefStoodAtATime() {
    nowMillis.set(2000);
    commit(MAIN, put("a", "1"));
    Commit last = commit(MAIN, put("a", "2"));
    nowMillis.set(3000);
    refs.delete(ref(MAIN), INFO);

    assertThat(refs.lastMove(MAIN, -1)).isEmpty();
    assertThat(refs.lastMove(MAIN, 999)).isEmpty();
    assertThat(refs.lastMove(MAIN, 1999).map(RefMove::after)).contains(root);
    assertThat(refs.lastMove(MAIN, 2000).map(RefMove::after)).contains(last.id());
    assertThat(refs.lastMove(MAIN, 3000).map(RefMove::operation)).contains(DELETE);
  }

  @Test
  void keepsTheLogInOrderWhenTheClockRunsBackwards() {
    nowMillis.set(5000);
    branchFromMain(ETL);
    nowMillis.set(4000);
    commit(ETL, put("a", "1"));
    refs.reset(ref(ETL), root, INFO);
    refs.delete(ref(ETL), INFO);
    branchFromMain(ETL);

    assertThat(reflog(ETL)).extracting(RefMove::sequence).containsExactly(5L, 4L, 3L, 2L, 1L);
    assertThat(reflog(ETL)).extracting(RefMove::timeMillis).containsOnly(5000L);
  }

  @Test
  void neitherResetsNorDeletesOverAnUnseenCommit() {
    Ref seen = ref(MAIN);
    Commit unseen = commit(MAIN, put("a", "1"));

    assertThat(refs.reset(seen, root, INFO)).isEmpty();
    assertThat(refs.delete(seen, INFO)).isEmpty();
    assertThat(ref(MAIN).commit()).isEqualTo(unseen.id());
    assertThat(reflog(MAIN)).hasSize(2);
  }

  @Test
  void doesNotTakeARecreatedBranchForTheOldOne() {
    Ref old = branchFromMain(ETL);
    refs.delete(old, INFO);
    branchFromMain(ETL);

    assertThat(refs.delete(old, INFO)).isEmpty();
  }

  @Test
  void keepsTheLogOfABranchThatCameAndWentDuringCreation() {
    Refs other = otherServer().refs();
    for (int round = 0; round < 2; round++) {
      storage.beforeNextPublish(
          () -> other.delete(other.create(ETL, Ref.Kind.BRANCH, root, INFO).orElseThrow(), INFO));

      assertThat(refs.create(ETL, Ref.Kind.BRANCH, root, INFO)).isEmpty();
    }
    branchFromMain(ETL);

    assertThat(reflog(ETL))
        .extracting(RefMove::operation)
        .containsExactly(CREATE, DELETE, CREATE, DELETE, CREATE);
  }

  @Test
  void pinsTheTombstone() {
    refs.delete(branchFromMain(ETL), INFO);

    assertThat(storage.get(Space.TOMBSTONES, ETL.key())).hasToString("0102");
  }

  private List<String> names(String prefix, String after, int limit) {
    return refs.list(prefix, after, limit).stream().map(ref -> ref.name().value()).toList();
  }
}
