package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * What a compaction did, or in a dry run would do.
 *
 * @param commit absent in a dry run, and when there was nothing to do
 */
public record CompactResult(
    @Nullable String commit,
    FileAmount rewritten,
    FileAmount added,
    long removedDeleteFiles,
    long manifestsBefore,
    long manifestsAfter) {}
