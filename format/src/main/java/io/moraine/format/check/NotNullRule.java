package io.moraine.format.check;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** No value is null. A field of a null struct is null. */
record NotNullRule(Columns columns) implements RowRule {
  @Override
  public String fault() {
    return "a null in " + columns.names(" or ");
  }

  @Override
  public boolean isBrokenBy(@Nullable Object[] values) {
    return Arrays.asList(values).contains(null);
  }

  @Override
  public OptionalLong offenders(List<Statistics> statistics) {
    long found = 0;
    for (Statistics column : statistics) {
      Long nulls = column.nulls();
      // The nulls of two columns may or may not be in the same rows.
      if (nulls == null || (nulls > 0 && found > 0)) {
        return OptionalLong.empty();
      }
      found += nulls;
    }
    return OptionalLong.of(found);
  }
}
