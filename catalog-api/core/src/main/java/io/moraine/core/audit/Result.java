package io.moraine.core.audit;

import io.moraine.core.policy.Check;
import io.moraine.format.check.Finding;
import org.jspecify.annotations.Nullable;

/**
 * One check, on one table where it has any.
 *
 * @param reporter present for a reported result, like any {@code link}
 */
public record Result(
    Check check,
    Status status,
    @Nullable String table,
    Finding finding,
    @Nullable String reporter,
    @Nullable String link,
    long millis) {

  /** The names are part of the API. */
  public enum Status {
    PASSED,
    FAILED,
    SKIPPED,
    PENDING
  }

  static Result of(Check check, @Nullable String table, Finding finding, long millis) {
    return new Result(check, statusOf(finding), table, finding, null, null, millis);
  }

  static Result notRun(Check check, Status status, @Nullable String table, String reason) {
    return new Result(check, status, table, Finding.cannotRun(reason), null, null, 0);
  }

  static Status statusOf(Finding finding) {
    return finding.passed() ? Status.PASSED : Status.FAILED;
  }

  public boolean blocks() {
    return status == Status.FAILED || status == Status.PENDING;
  }
}
