package io.moraine.client.api;

import java.util.List;

/**
 * What a garbage collection did, or in a dry run would do.
 *
 * @param young unused, but kept for the grace period
 * @param expiredCommits those that passed retention in this run
 * @param storeObjects the version store's own objects that were freed
 * @param pins the largest first, at most 20
 */
public record GcResult(
    FileAmount freed,
    FileAmount kept,
    FileAmount young,
    long expiredCommits,
    long storeObjects,
    long manifestsRead,
    List<GcPin> pins) {}
