package io.moraine.client.api;

import java.util.List;

/**
 * The branches that were deleted because their lifetimes had ended.
 *
 * @param names the first 100
 */
public record ExpiredBranches(long count, List<String> names) {}
