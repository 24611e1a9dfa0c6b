package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an expiry of snapshots did, or in a dry run would do.
 *
 * @param commit absent in a dry run, and when there was nothing to do
 * @param notes why some snapshots were kept
 */
public record ExpireResult(
    @Nullable String commit, long expiredSnapshots, long keptSnapshots, List<String> notes) {}
