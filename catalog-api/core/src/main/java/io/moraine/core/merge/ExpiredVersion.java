package io.moraine.core.merge;

import io.moraine.format.merge.Rule;
import io.moraine.format.merge.TableConflict;
import io.moraine.format.storage.WarehouseException;
import java.util.function.Supplier;

/** A merge needs a version of a table or view that garbage collection has released. */
final class ExpiredVersion extends RuntimeException {
  private static final long serialVersionUID = 1;

  static final TableConflict CONFLICT =
      TableConflict.of(
          Rule.PAST_RETENTION,
          "The two sides have changes that are past retention, and can no longer be compared");

  private final String location;

  ExpiredVersion(String location) {
    super("it is past retention");
    this.location = location;
  }

  /**
   * For work that opens only versions of retained commits, and so meets an expired one only when a
   * collection has overtaken it. The committer starts again after such a failure to read.
   */
  static <T> T asFailedRead(Supplier<T> work) {
    try {
      return work.get();
    } catch (ExpiredVersion e) {
      throw new WarehouseException("read", e.location, e);
    }
  }
}
