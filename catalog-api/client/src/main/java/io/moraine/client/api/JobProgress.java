package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * How far a job is in its current phase.
 *
 * @param phase for people; the wording may change
 * @param total absent while it is unknown
 */
public record JobProgress(String phase, long done, @Nullable Long total) {}
