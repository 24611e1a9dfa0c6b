package io.moraine.core.keyed;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a client names a commit.
 *
 * @param ref null for a commit on any ref
 * @param digits the start of a commit's id, in lower case; null for the ref's head
 */
public record Address(@Nullable String ref, @Nullable String digits, List<Step> steps) {
  /** A way back from a commit. */
  public sealed interface Step {}

  /** Along first parents. */
  public record Back(long commits) implements Step {}

  /** Counted from 1. */
  public record Parent(long number) implements Step {}

  /** Along first parents, to the newest commit that is not later. */
  public record AsOf(long timeMillis) implements Step {}
}
