package io.moraine.client.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects garbage. A duration is {@code 0} or a number with a unit, such as {@code 90s}, {@code
 * 30m}, {@code 24h} or {@code 7d}.
 *
 * @param retain how long past states stay readable; the policy's when absent, or else 30 days
 * @param retainByRef the same by ref pattern, in addition to the policy's patterns
 * @param grace how long an unused file is kept; the policy's when absent, or else 7 days
 * @param takeOver claim a warehouse that another store owns
 */
public record GcRequest(
    @Nullable String retain,
    @Nullable Map<String, String> retainByRef,
    @Nullable String grace,
    @Nullable Boolean dryRun,
    @Nullable Boolean takeOver) {

  public static GcRequest defaults() {
    return new GcRequest(null, null, null, null, null);
  }

  public GcRequest withRetain(String duration) {
    return new GcRequest(duration, retainByRef, grace, dryRun, takeOver);
  }

  public GcRequest withRetain(String pattern, String duration) {
    return new GcRequest(
        retain, Copies.with(retainByRef, pattern, duration), grace, dryRun, takeOver);
  }

  public GcRequest withGrace(String duration) {
    return new GcRequest(retain, retainByRef, duration, dryRun, takeOver);
  }

  public GcRequest asDryRun() {
    return new GcRequest(retain, retainByRef, grace, true, takeOver);
  }

  public GcRequest takingOver() {
    return new GcRequest(retain, retainByRef, grace, dryRun, true);
  }
}
