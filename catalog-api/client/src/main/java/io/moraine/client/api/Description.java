package io.moraine.client.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a table or view at one commit.
 *
 * @param partitioning expressions such as {@code month(ts)}
 * @param snapshots the newest first, at most 20 of {@code snapshotCount}
 * @param tableRefs Iceberg's own branches and tags inside the table, to snapshot ids
 * @param sql a view's text by dialect
 */
public record Description(
    String commit,
    Entry entry,
    int formatVersion,
    String location,
    List<Column> columns,
    List<String> partitioning,
    List<String> sortOrder,
    Map<String, String> properties,
    @Nullable String currentSnapshotId,
    int snapshotCount,
    List<TableSnapshot> snapshots,
    Map<String, String> tableRefs,
    Map<String, String> sql) {}
