package io.moraine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SeedsTest {
  /** A seed that is refused, after a change of its format, would keep the fuzzer at the surface. */
  @ParameterizedTest
  @EnumSource
  void everySeedIsAccepted(Parser parser, @TempDir Path folder) {
    Target target = parser.target(folder);

    assertThat(target.seeds()).isNotEmpty();
    assertThat(
            target.seeds().stream()
                .filter(target.accepts().negate())
                .map(seed -> new String(seed, UTF_8)))
        .as("refused seeds")
        .isEmpty();
  }
}
