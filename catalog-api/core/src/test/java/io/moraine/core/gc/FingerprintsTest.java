package io.moraine.core.gc;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.versionstore.encoding.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
  @Test
  void agreesWithAPlainMapAsItGrows() {
    Fingerprints memory = new Fingerprints(Limits.DEFAULTS);
    Fingerprints.View view = memory.newView();
    Map<Integer, Integer> plain = new HashMap<>();
    Random random = new Random(1);
    for (int step = 0; step < 100_000; step++) {
      int key = random.nextInt(60_000);
      int value = random.nextInt() | 1;
      assertThat(view.update(Bytes.utf8("" + key), old -> value))
          .isEqualTo(requireNonNullElse(plain.put(key, value), 0));
    }
    assertThat(memory.newView().has(Bytes.utf8("" + plain.keySet().iterator().next()))).isFalse();
  }

  @Test
  void refusesToOutgrowItsLimit() {
    Fingerprints.View view =
        new Fingerprints(new Limits(Map.of(Limit.JOB_MEMORY_BYTES, 300_000))).newView();
    IntStream.range(0, 10_000).forEach(key -> view.add(Bytes.utf8("" + key)));

    assertThatThrownBy(
            () -> IntStream.range(10_000, 20_000).forEach(key -> view.add(Bytes.utf8("" + key))))
        .hasMessageContaining("max-job-memory-bytes");
  }
}
