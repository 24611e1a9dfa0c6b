package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one namespace, table or view.
 *
 * @param change {@code added}, {@code dropped}, {@code renamed} (perhaps also edited) or {@code
 *     modified}
 * @param settings changes of {@code partitioning}, {@code sortOrder}, {@code formatVersion}, {@code
 *     location}, {@code currentSnapshot}, {@code ref:NAME} and a view's {@code sql:DIALECT}
 * @param snapshotsAdded the newest first, at most 20 of {@code snapshotsAddedCount}
 * @param data absent when no file changed, or when {@code warning} says why it is unknown
 */
public record EntryDiff(
    String kind,
    String name,
    List<String> path,
    String id,
    String change,
    @Nullable String previousName,
    List<ColumnChange> columns,
    List<ValueChange> settings,
    List<ValueChange> properties,
    List<TableSnapshot> snapshotsAdded,
    int snapshotsAddedCount,
    int snapshotsRemovedCount,
    @Nullable DataChange data,
    @Nullable String warning) {}
