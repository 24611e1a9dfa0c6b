package io.moraine.format.value;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How one column of one file spells its values.
 *
 * @param order absent where no date needs one
 * @param zone of times without an offset; absent unless the user named it
 */
public record Spelling(DecimalMark mark, @Nullable DateOrder order, @Nullable ZoneId zone) {
  /** As programs write. */
  public Spelling canonical() {
    return new Spelling(DecimalMark.POINT, null, zone);
  }
}
