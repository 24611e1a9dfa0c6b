package io.moraine.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrefixesTest {
  @Test
  void aSpaceDoesNotComeBackAsAPlus() {
    assertThat(Prefixes.of("a b+c")).isEqualTo("a~20b~2Bc");
    assertThat(Prefixes.revisionOf("a~20b~2Bc")).isEqualTo("a b+c");
  }
}
