package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * A table's size after a commit that changed it. A total is absent for a view, where the snapshot's
 * summary lacks it, and where the table then had a name that the caller may not read.
 */
public record TableVersion(
    Commit commit,
    @Nullable Long rows,
    @Nullable Long dataFiles,
    @Nullable Long deleteFiles,
    @Nullable Long bytes) {}
