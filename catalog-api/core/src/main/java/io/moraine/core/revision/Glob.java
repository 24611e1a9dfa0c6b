package io.moraine.core.revision;

import io.moraine.versionstore.ref.RefName;
import java.util.Arrays;

/**
 * A name in which {@code *} stands for any characters, dots and slashes too, and {@code ?} for one.
 */
public record Glob(String text) {
  public boolean isLiteral() {
    return literalStart().equals(text);
  }

  public boolean canMatchRef() {
    return RefName.isValid(text.replaceAll("[*?]", "x"));
  }

  /** What every match starts with. */
  public String literalStart() {
    return text.replaceFirst("(?s)[*?].*", "");
  }

  /**
   * Takes time in proportion to the product of the lengths at worst, unlike a regular expression.
   */
  public boolean matches(String name) {
    int[] pattern = text.codePoints().toArray();
    int[] given = name.codePoints().toArray();
    int at = 0;
    int afterStar = -1;
    int resume = 0;
    for (int next = 0; next < given.length; ) {
      if (at < pattern.length && pattern[at] == '*') {
        afterStar = ++at;
        resume = next;
      } else if (at < pattern.length && (pattern[at] == '?' || pattern[at] == given[next])) {
        at++;
        next++;
      } else if (afterStar < 0) {
        return false;
      } else {
        at = afterStar;
        next = ++resume;
      }
    }
    return Arrays.stream(pattern, at, pattern.length).allMatch(rest -> rest == '*');
  }

  @Override
  public String toString() {
    return text;
  }
}
