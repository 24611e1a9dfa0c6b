package io.moraine.versionstore.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.versionstore.StoreFixture;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Golden;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class HistoryTest extends StoreFixture {
  private final History history = store.history();

  @Test
  void findsCommitsByEveryPrefixOfTheirIds() {
    List<Commit> all = new ArrayList<>(List.of(history.commits().get(ref(MAIN).commit())));
    for (int i = 0; i < 40; i++) {
      all.add(commit(MAIN, put("key", "value" + i)));
    }
    all.sort(Comparator.comparing(Commit::id));

    for (Commit commit : all) {
      for (int length : List.of(0, 1, 2, 3, 12, 63, 64)) {
        String digits = commit.id().toString().substring(0, length);
        assertThat(history.commitsStartingWith(digits, 2))
            .isEqualTo(
                all.stream()
                    .filter(each -> each.id().toString().startsWith(digits))
                    .limit(2)
                    .toList());
      }
    }
    assertThat(history.commitsStartingWith("0000000", 2)).isEmpty();
  }

  @Test
  void tellsAnUnknownIdFromABrokenLink() {
    UUID change = new UUID(1, 2);

    assertThat(history.findCommit(Golden.HASH_A)).isEmpty();
    assertThat(history.findChange(change)).isEmpty();
    assertThatThrownBy(() -> history.commits().get(Golden.HASH_A))
        .isInstanceOf(CorruptRecordException.class);
    assertThatThrownBy(() -> history.changes().get(change))
        .isInstanceOf(CorruptRecordException.class);
  }

  @Test
  void countsPropertiesTowardsTheBoundOfItsCache() {
    CommitInfo info = new CommitInfo("ada", "Load", Map.of("report", "x".repeat(100_000)));
    Commit large = commit(MAIN, CommitRequest.of(info, List.of(), List.of()));
    History small = new History(storage, 10_000);
    storage.resetCounts();

    assertThat(small.findCommit(large.id())).isEqualTo(small.findCommit(large.id()));

    assertThat(storage.reads()).isEqualTo(2);
  }
}
