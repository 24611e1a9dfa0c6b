package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a table at one commit.
 *
 * @param rows each with one value for each column
 * @param truncated whether more rows follow
 */
public record RowPreview(
    String commit, List<RowColumn> columns, List<List<@Nullable Object>> rows, boolean truncated) {}
