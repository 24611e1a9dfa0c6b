package io.moraine.client.api;

import java.util.List;

/**
 * How two revisions are related.
 *
 * @param ahead the number of commits that only {@code to} has
 * @param behind the number of commits that only {@code from} has
 */
public record Comparison(
    String from, String to, List<String> mergeBases, long ahead, long behind) {}
