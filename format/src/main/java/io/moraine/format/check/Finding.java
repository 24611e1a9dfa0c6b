package io.moraine.format.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a check ended.
 *
 * @param count the rows, or the changes of a schema, that break it; for a row count, the rows;
 *     absent if the check could not run
 * @param message one sentence for people, which also says how it was decided
 * @param samples a few offending rows, in the order of {@code columns}, as the API spells values
 */
public record Finding(
    boolean passed,
    @Nullable Long count,
    String message,
    List<String> columns,
    List<List<JsonNode>> samples) {

  static Finding pass(String message) {
    return new Finding(true, 0L, message, List.of(), List.of());
  }

  /** A failure that no row is to blame for. */
  static Finding fail(String message) {
    return new Finding(false, 1L, message, List.of(), List.of());
  }

  /** A check that cannot run has failed. */
  public static Finding cannotRun(String reason) {
    return new Finding(false, null, reason, List.of(), List.of());
  }
}
