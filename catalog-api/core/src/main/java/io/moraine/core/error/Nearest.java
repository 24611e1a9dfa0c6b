package io.moraine.core.error;

import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that someone probably meant. */
public final class Nearest {
  private static final int MAX_CANDIDATES = 20_000;

  private Nearest() {}

  /** A hint that suggests the closest candidate, or the fallback if none is close. */
  public static String hint(String typed, Stream<String> candidates, String fallback) {
    String wanted = typed.toLowerCase(Locale.ROOT);
    String afterDot = "." + wanted;
    String afterSlash = "/" + wanted;
    int tolerance = Math.min(4, 2 + wanted.length() / 8);
    LevenshteinDistance distance = new LevenshteinDistance(tolerance);
    ToIntFunction<String> score =
        candidate -> {
          String name = candidate.toLowerCase(Locale.ROOT);
          return name.endsWith(afterDot) || name.endsWith(afterSlash)
              ? 1
              : distance.apply(wanted, name);
        };
    return candidates
        .limit(MAX_CANDIDATES)
        .filter(candidate -> score.applyAsInt(candidate) >= 0)
        .min(Comparator.comparingInt(score))
        .map("Did you mean '%s'?"::formatted)
        .orElse(fallback);
  }
}
