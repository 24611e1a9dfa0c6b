package io.moraine.format.check;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What each row must meet by itself. */
interface RowRule {
  Columns columns();

  /** Completes "3 rows have". */
  String fault();

  boolean isBrokenBy(@Nullable Object[] values);

  /** How many of a file's rows break it, deleted or not, where the statistics prove a number. */
  OptionalLong offenders(List<Statistics> statistics);
}
