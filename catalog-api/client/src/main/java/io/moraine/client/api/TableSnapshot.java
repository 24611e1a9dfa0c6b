package io.moraine.client.api;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An Iceberg snapshot. */
public record TableSnapshot(
    String id,
    @Nullable String parentId,
    Instant time,
    @Nullable String operation,
    Map<String, String> summary) {}
