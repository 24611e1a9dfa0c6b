package io.moraine.core.merge;

import io.moraine.format.merge.Rule;
import io.moraine.format.merge.TableConflict;

/** A merge needs a version of a table or view that garbage collection has released. */
final class ExpiredVersion extends RuntimeException {
  private static final long serialVersionUID = 1;

  static final TableConflict CONFLICT =
      TableConflict.of(
          Rule.PAST_RETENTION,
          "The two sides have changes that are past retention, and can no longer be compared");
}
