package io.moraine.core.policy;

import java.util.List;
import java.util.stream.Stream;

/** What a policy asks of a branch. */
public record Protection(boolean allowsDirectWrites, List<Check> checks) {
  static final Protection NONE = new Protection(true, List.of());

  public boolean isProtected() {
    return !equals(NONE);
  }

  /** Whether whatever passes this passes the other. */
  public boolean covers(Protection other) {
    return (!allowsDirectWrites || other.allowsDirectWrites) && checks.containsAll(other.checks);
  }

  Protection and(Protection other) {
    return new Protection(
        allowsDirectWrites && other.allowsDirectWrites,
        Stream.concat(checks.stream(), other.checks.stream()).distinct().toList());
  }
}
