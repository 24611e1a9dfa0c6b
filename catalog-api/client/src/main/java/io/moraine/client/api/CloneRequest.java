package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Adds a table to the branch {@code target} that starts with another's files and history.
 *
 * @param from the revision at which {@code table} is read; {@code target} when absent
 * @param name the new table's dotted name, whose missing namespaces are created
 */
public record CloneRequest(
    String table, @Nullable String from, String name, String target, @Nullable String message) {}
