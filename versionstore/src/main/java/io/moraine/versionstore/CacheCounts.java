package io.moraine.versionstore;

/** How often a cache had what was asked of it, since the store was opened. */
public record CacheCounts(long hits, long misses) {}
