package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * A column, or a field nested in one.
 *
 * @param name dotted for a nested field, which follows its parent
 * @param type {@code struct}, {@code list} or {@code map} where nested fields follow
 * @param identifier whether it is part of the table's declared key
 */
public record Column(
    int id, String name, String type, boolean required, boolean identifier, @Nullable String doc) {}
