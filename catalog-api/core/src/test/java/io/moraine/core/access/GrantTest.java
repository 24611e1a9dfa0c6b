package io.moraine.core.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.entry.Name;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrantTest {
  @ParameterizedTest
  @CsvSource({
    "admin *, merge main db, true", "write dev/*, read dev/ann/* db.raw, true",
        "write dev/?, write dev/a, true", "write dev/?, write dev/?, true",
    "write dev/?, write dev/*, false", "write dev/*, write dev*, false",
        "write main, merge main, false", "merge main, write main, false",
    "report main, read main, true", "read main db, read main, false",
        "read main db, read main db2, false", "read main db.raw, read main db, false",
    "read main `a.b`, read main a.b, false"
  })
  void includesOnlyWhatItAllowsInFull(String held, String wanted, boolean isIncluded) {
    assertThat(SharedLake.ann(held).holds(SharedLake.ann(wanted).grants().get(0)))
        .isEqualTo(isIncluded);
  }

  @Test
  void twoScopesShareTheNarrowerOfNestedNamespaces() {
    Scope one = new Scope(Set.of(Name.of("a"), Name.of("b", "c"), Name.of("d")));
    Scope other = new Scope(Set.of(Name.of("a", "x"), Name.of("b"), Name.of("e")));
    assertThat(one.and(other).namespaces())
        .containsExactlyInAnyOrder(Name.of("a", "x"), Name.of("b", "c"));
    assertThat(one.beyond(other)).contains(Name.of("a"));
    assertThat(one.beyond(Scope.ALL)).isEmpty();
  }
}
