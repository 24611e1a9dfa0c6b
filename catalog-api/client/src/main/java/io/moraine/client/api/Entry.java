package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A namespace, table or view in a listing.
 *
 * @param kind {@code namespace}, {@code table} or {@code view}
 * @param name the parts of {@code path} joined by dots, in backticks where a part holds either
 * @param id the UUID, which a rename keeps
 * @param rows the rows in data files, before delete files apply; absent when no writer recorded it
 */
public record Entry(
    String kind,
    String name,
    List<String> path,
    String id,
    @Nullable String metadataLocation,
    @Nullable Long rows,
    @Nullable Long dataFiles,
    @Nullable Long deleteFiles,
    @Nullable Long bytes) {}
