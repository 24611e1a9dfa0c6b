package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of an {@code sql} or {@code external} check. A later report replaces an earlier one.
 *
 * @param preview the revision that the check read
 * @param rows up to 20 offending rows, in the order of {@code columns}
 * @param link an http or https address of the tool's own report
 */
public record CheckReport(
    String preview,
    String name,
    Boolean passed,
    @Nullable Long count,
    @Nullable String message,
    @Nullable List<String> columns,
    @Nullable List<List<@Nullable Object>> rows,
    @Nullable String link,
    @Nullable Long millis) {

  public static CheckReport passed(String preview, String name) {
    return new CheckReport(preview, name, true, null, null, null, null, null, null);
  }

  public static CheckReport failed(String preview, String name, String message) {
    return new CheckReport(preview, name, false, null, message, null, null, null, null);
  }
}
