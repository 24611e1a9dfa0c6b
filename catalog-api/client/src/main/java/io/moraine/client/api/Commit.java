package io.moraine.client.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The state of every table at one moment.
 *
 * @param parents none for the root; for a merge, the target and then the source
 */
public record Commit(
    String id,
    List<String> parents,
    String author,
    Instant time,
    String message,
    Map<String, String> properties) {}
