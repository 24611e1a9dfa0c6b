package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a diff. Both of its states have one value for each column.
 *
 * @param change "added", "removed" or "changed"
 * @param before absent for an added row
 * @param after absent for a removed row
 * @param changedColumns the columns that differ in a changed row
 */
public record RowChange(
    String change,
    @Nullable List<@Nullable Object> before,
    @Nullable List<@Nullable Object> after,
    List<String> changedColumns) {}
