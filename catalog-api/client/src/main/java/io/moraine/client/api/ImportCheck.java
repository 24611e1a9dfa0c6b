package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the server found in one entry's files.
 *
 * @param snapshotId a table's current snapshot
 * @param folders where a table has files, besides the folders that its metadata names
 * @param lostSnapshots the ids of earlier snapshots whose manifests are gone
 * @param problem why it cannot be imported
 */
public record ImportCheck(
    String name,
    @Nullable String snapshotId,
    List<String> folders,
    List<String> lostSnapshots,
    @Nullable ApiError problem) {}
