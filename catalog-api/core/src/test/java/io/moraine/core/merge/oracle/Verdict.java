package io.moraine.core.merge.oracle;

import java.util.Comparator;
import java.util.stream.Stream;

/** What the merge rules demand, where they can be applied without knowing files. */
record Verdict(Demand demand, String reason) {
  static final Verdict OPEN = new Verdict(Demand.NOTHING, "");

  /** For several tables, the latest of these wins. */
  enum Demand {
    MERGE,
    NOTHING,
    CONFLICT
  }

  static Verdict clean(String reason) {
    return new Verdict(Demand.MERGE, reason);
  }

  static Verdict conflict(String reason) {
    return new Verdict(Demand.CONFLICT, reason);
  }

  static Verdict of(Stream<Verdict> tables) {
    return tables
        .max(Comparator.comparing(Verdict::demand).thenComparing(Verdict::reason))
        .orElse(OPEN);
  }
}
