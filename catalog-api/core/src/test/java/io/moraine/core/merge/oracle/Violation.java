package io.moraine.core.merge.oracle;

import java.util.Arrays;
import java.util.stream.Collectors;

/** The catalog and the model disagree. */
final class Violation extends AssertionError {
  private static final long serialVersionUID = 1;

  private Violation(String message) {
    super(message);
  }

  /** The message's first line says which check failed, and holds no particulars. */
  static void check(boolean holds, String check, Object... facts) {
    if (!holds) {
      throw new Violation(
          check + Arrays.stream(facts).map(fact -> "\n    " + fact).collect(Collectors.joining()));
    }
  }

  static void checkEqual(Object expected, Object found, String check) {
    if (!expected.equals(found)) {
      check(false, check, "expected " + expected, "found    " + found);
    }
  }
}
