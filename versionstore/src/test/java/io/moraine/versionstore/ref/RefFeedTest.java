package io.moraine.versionstore.ref;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.StoreFixture;
import io.moraine.versionstore.VersionStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RefFeedTest extends StoreFixture {
  private final RefFeed feed = new RefFeed(storage, clock());

  @Test
  void everyWindowIsThatPartOfTheReflogWhateverTheClockDid() {
    Random random = new Random(1);
    branchFromMain(ETL);
    for (int i = 0; i < 60; i++) {
      nowMillis.addAndGet(random.nextInt(5) - 2);
      commit(ETL, put("k", "v" + i));
      if (random.nextInt(10) == 0) {
        assertThat(store.refs().delete(ref(ETL), INFO)).isPresent();
        branchFromMain(ETL);
      }
    }
    List<RefMove> all = new ArrayList<>(reflog(ETL));
    Collections.reverse(all);

    for (int seen = 0; seen <= all.size(); seen++) {
      for (int limit : List.of(1, 7, 1000)) {
        assertThat(feed.after(ETL, seen, limit))
            .isEqualTo(all.subList(seen, Math.min(all.size(), seen + limit)));
      }
    }
  }

  @Test
  void deletedRefsHaveASequenceToo() {
    assertThat(store.refs().delete(branchFromMain(ETL), INFO)).isPresent();

    assertThat(feed.lastSequences(name -> true)).isEqualTo(Map.of(MAIN, 1L, ETL, 2L));
    assertThat(feed.lastSequences(ETL::equals)).containsOnlyKeys(ETL);
    assertThat(feed.lastSequence(new RefName("never"))).isZero();
  }

  @Test
  void theListenerHearsOfAMoveOnceItCanBeRead() {
    List<String> heard = new ArrayList<>();
    feed.onMove(name -> heard.add(name + " " + feed.lastSequence(name)));
    VersionStore watched = VersionStore.open(feed.watchedStorage(), clock(), 0);

    landed(watched.commit(MAIN, put("k", "v")));
    assertThat(watched.refs().delete(branchFromMain(ETL), INFO)).isPresent();

    assertThat(heard).containsExactly("main 2", "etl 2");
  }
}
