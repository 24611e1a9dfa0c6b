package io.moraine.core.keyed;

/** The operations by key. */
public record Keyed(Places places, KeyedReads reads, KeyedCommits commits, KeyedMerges merges) {}
