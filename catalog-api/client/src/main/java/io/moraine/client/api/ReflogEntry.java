package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One move of a ref.
 *
 * @param operation {@code create}, {@code commit}, {@code merge}, {@code reset} or {@code delete}
 * @param before absent when the ref was created
 * @param after absent when the ref was deleted
 */
public record ReflogEntry(
    String ref,
    String operation,
    @Nullable String before,
    @Nullable String after,
    String author,
    Instant time,
    String message) {}
