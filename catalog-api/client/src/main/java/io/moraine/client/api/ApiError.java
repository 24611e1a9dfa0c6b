package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of every failed request.
 *
 * @param code stable, such as {@code REF_NOT_FOUND}
 * @param hint the next step, where there is one
 * @param conflicts with {@code MERGE_CONFLICT}: every conflict
 * @param entries with {@code MERGE_CONFLICT}: what would have happened to all else
 * @param checks with {@code CHECKS_FAILED}: every check
 * @param preview with {@code CHECKS_FAILED}: the commit that shows what was refused
 */
public record ApiError(
    String code,
    String message,
    @Nullable String hint,
    @Nullable List<Conflict> conflicts,
    @Nullable List<MergedEntry> entries,
    @Nullable List<CheckResult> checks,
    @Nullable String preview) {

  public static ApiError of(String code, String message, @Nullable String hint) {
    return new ApiError(code, message, hint, null, null, null, null);
  }
}
