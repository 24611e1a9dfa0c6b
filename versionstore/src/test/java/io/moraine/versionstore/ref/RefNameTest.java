package io.moraine.versionstore.ref;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefNameTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"main", "etl/2026-12-25", "v1.2", "a/-b", "cafe", "表/🧊", "a.locked", "50%"})
  void accepts(String name) {
    assertThat(RefName.isValid(name)).isTrue();
    assertThat(new RefName(name)).hasToString(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a b",
        "a\tb",
        "a\0b",
        "a\u00a0b",
        "a\ud800",
        "a~1",
        "a^",
        "a:b",
        "a?",
        "a*",
        "a[",
        "a\\b",
        "a@b",
        "a+b",
        "a..b",
        "-a",
        "a.",
        "/a",
        "a/",
        "a//b",
        ".a",
        "a/.b",
        "a.lock",
        "a.lock/b",
        "HEAD",
        "0123456789abcdef0123456789abcdef0123456789ABCDEF0123456789abcdef"
      })
  void refuses(String name) {
    assertThat(RefName.isValid(name)).isFalse();
    assertThatThrownBy(() -> new RefName(name))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("is not a valid branch or tag name");
  }
}
