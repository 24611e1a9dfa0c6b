package io.moraine.client.api;

/**
 * One of the values in each row. Those of a {@code long} or a {@code decimal} are strings.
 *
 * @param type as Iceberg spells it, or just {@code struct}, {@code list} or {@code map}
 */
public record RowColumn(String name, String type) {}
