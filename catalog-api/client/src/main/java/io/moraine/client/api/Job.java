package io.moraine.client.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Work that the server does in the background.
 *
 * @param kind {@code gc}, {@code compact}, {@code expire}, {@code verify} or {@code
 *     expire-branches}; a newer server may have more
 * @param options the request's other fields, with the defaults that the server filled in
 * @param scheduled whether the server started it by itself
 * @param progress while it runs; for a job that failed or was stopped, how far it came
 * @param cancelledBy who asked it to stop. A job that is nearly done may still succeed
 * @param result of a job that succeeded, and of a verification that found damage
 * @param error of a job that failed
 */
public record Job(
    String id,
    String kind,
    JobState state,
    @Nullable String branch,
    @Nullable String table,
    boolean dryRun,
    Map<String, Object> options,
    String author,
    boolean scheduled,
    Instant submittedAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable JobProgress progress,
    @Nullable String cancelledBy,
    List<String> warnings,
    @Nullable JobResult result,
    @Nullable ApiError error) {}
