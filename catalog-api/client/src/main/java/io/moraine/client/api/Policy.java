package io.moraine.client.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of the catalog's policy. Version 0 is the empty one that a catalog starts with.
 *
 * @param text the YAML, as it was applied
 * @param warnings what it leaves open that its author may not expect
 */
public record Policy(
    String text,
    long version,
    @Nullable String author,
    @Nullable Instant time,
    @Nullable String message,
    List<String> warnings) {}
