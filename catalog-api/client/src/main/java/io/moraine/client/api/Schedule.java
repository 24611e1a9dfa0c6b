package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One of the policy's schedules.
 *
 * @param kind that of its jobs
 * @param branch a pattern
 * @param table a pattern
 * @param lastRun when its latest run began
 * @param nextRun absent while a run goes on
 */
public record Schedule(
    String kind,
    @Nullable String branch,
    @Nullable String table,
    String every,
    @Nullable Instant lastRun,
    @Nullable Instant nextRun) {}
