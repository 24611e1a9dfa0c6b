package io.moraine.cli.history;

import io.moraine.cli.command.Context;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Two revisions as one word, {@code A..B} or {@code A...B}. No ref's name holds two dots.
 *
 * @param fromMergeBase whether it has three dots
 */
record Range(String from, String to, boolean fromMergeBase) {
  /** From the arguments {@code FROM [TO]}, of which the first alone may be a whole range. */
  static Range of(String from, @Nullable String to, Context context) {
    return parse(from, context)
        .filter(parsed -> to == null)
        .orElseGet(() -> new Range(context.revision(from), context.revision(to), false));
  }

  /** A side that is left out is the current ref. */
  static Optional<Range> parse(String word, Context context) {
    int start = word.indexOf("..");
    if (start < 0) {
      return Optional.empty();
    }
    boolean threeDots = word.startsWith("...", start);
    String from = word.substring(0, start);
    String to = word.substring(start + (threeDots ? 3 : 2));
    return Optional.of(
        new Range(
            context.revision(from.isEmpty() ? null : from),
            context.revision(to.isEmpty() ? null : to),
            threeDots));
  }
}
