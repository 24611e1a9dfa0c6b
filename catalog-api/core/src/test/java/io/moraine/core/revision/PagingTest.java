package io.moraine.core.revision;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PagingTest {
  @Test
  void aSearchEndsItsPageEarlyAndLosesNothing() {
    List<List<Long>> pages = new ArrayList<>();
    String token = null;
    do {
      Paging paging = new Paging(2, token);
      Stream<Long> rest =
          LongStream.range(paging.position(Decoder::number).orElse(0L), 100_000).boxed();
      Paging.Result<Long> page =
          paging.search(
              rest,
              Set.of(1L, 2L, 3L, 20_003L, 99_999L)::contains,
              item -> new Encoder().number(item));
      pages.add(page.items());
      token = page.nextToken();
    } while (token != null);

    assertThat(pages).hasToString("[[1, 2], [3], [20003], [], [], [99999]]");
  }
}
