package io.moraine.core.gc;

import io.moraine.core.revision.Glob;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;

/**
 * For how long a state of a ref stays readable after the ref has left it. Of the patterns that
 * match a ref, the longest time holds.
 */
public record Retention(Duration byDefault, Map<Glob, Duration> byRef) {
  public static final Retention DEFAULT = new Retention(Duration.ofDays(30), Map.of());

  public Retention {
    if (byDefault.isNegative() || byRef.values().stream().anyMatch(Duration::isNegative)) {
      throw new IllegalArgumentException("A retention cannot be negative");
    }
    byRef = Map.copyOf(byRef);
  }

  public Duration of(String ref) {
    return byRef.entrySet().stream()
        .filter(rule -> rule.getKey().matches(ref))
        .map(Map.Entry::getValue)
        .max(Comparator.naturalOrder())
        .orElse(byDefault);
  }
}
