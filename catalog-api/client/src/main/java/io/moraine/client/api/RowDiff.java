package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of the rows that differ between two commits, with the totals of all pages.
 *
 * @param addedColumns those that the earlier rows lack, and show with their default
 * @param droppedColumns those that only the earlier rows have, which are not compared
 * @param unpairedKeys keys whose removed and added rows stay apart, because the key is null or the
 *     rows are more than two
 */
public record RowDiff(
    String from,
    String to,
    List<RowColumn> columns,
    List<String> key,
    List<String> addedColumns,
    List<String> droppedColumns,
    long added,
    long removed,
    long changed,
    long unpairedKeys,
    List<RowChange> items,
    @Nullable String nextPageToken) {}
