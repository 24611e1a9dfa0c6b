package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of what differs between two commits, in the order of names. */
public record Diff(String from, String to, List<EntryDiff> items, @Nullable String nextPageToken) {}
