package io.moraine.core.history;

import io.moraine.core.revision.Search;
import org.jspecify.annotations.Nullable;

/**
 * Which commits a log keeps.
 *
 * @param exclude a revision whose commits are left out
 */
public record LogFilter(Search author, @Nullable String exclude) {
  public static final LogFilter NONE = new LogFilter(Search.ANY, null);
}
