package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts either some tables or the whole catalog back as they were at a revision. */
public record RestoreRequest(
    String from,
    String target,
    @Nullable List<String> tables,
    @Nullable Boolean all,
    @Nullable Boolean dryRun,
    @Nullable String expectedTarget,
    @Nullable String message) {

  public static RestoreRequest ofTables(String from, String target, List<String> tables) {
    return new RestoreRequest(from, target, List.copyOf(tables), null, null, null, null);
  }

  public static RestoreRequest ofAll(String from, String target) {
    return new RestoreRequest(from, target, null, true, null, null, null);
  }

  public RestoreRequest asDryRun() {
    return new RestoreRequest(from, target, tables, all, true, expectedTarget, message);
  }

  public RestoreRequest withExpectedTarget(String id) {
    return new RestoreRequest(from, target, tables, all, dryRun, id, message);
  }

  public RestoreRequest withMessage(String text) {
    return new RestoreRequest(from, target, tables, all, dryRun, expectedTarget, text);
  }
}
