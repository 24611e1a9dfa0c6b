package io.moraine.core.audit;

import io.moraine.format.text.Phrases;
import io.moraine.versionstore.encoding.Hash;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * All checks of one draft.
 *
 * @param isOverridden whether it goes ahead in spite of some
 * @param preview the commit that shows the result, if that was not published
 */
public record Verdict(List<Result> results, boolean isOverridden, @Nullable Hash preview) {
  public static final Verdict NONE = new Verdict(List.of(), false, null);

  public boolean refuses() {
    return !isOverridden && results.stream().anyMatch(Result::blocks);
  }

  /** Such as "1 failed (amounts), 2 passed". */
  public String summary() {
    StringJoiner parts = new StringJoiner(", ");
    for (Result.Status status :
        List.of(
            Result.Status.FAILED,
            Result.Status.PENDING,
            Result.Status.PASSED,
            Result.Status.SKIPPED)) {
      List<Result> found = results.stream().filter(result -> result.status() == status).toList();
      if (!found.isEmpty()) {
        List<String> names =
            found.stream()
                .filter(Result::blocks)
                .map(result -> result.check().name())
                .distinct()
                .toList();
        parts.add(
            found.size()
                + " "
                + status.name().toLowerCase(Locale.ROOT)
                + (names.isEmpty() ? "" : " (" + Phrases.list(names) + ")"));
      }
    }
    return parts.toString();
  }
}
