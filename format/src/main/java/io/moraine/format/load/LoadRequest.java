package io.moraine.format.load;

import io.moraine.format.ddl.TableLayout;
import io.moraine.format.input.ReadOptions;
import java.util.Map;

/**
 * What to do with the rows.
 *
 * @param layout that of a new table; what it gives must be true of an existing one
 * @param types by column name, in place of those that would be inferred
 */
public record LoadRequest(
    Mode mode,
    ExtraColumns extraColumns,
    WhenEmpty whenEmpty,
    TableLayout layout,
    Map<String, String> types,
    ReadOptions reading) {

  /** What becomes of the rows that the table has. */
  public enum Mode {
    APPEND,
    OVERWRITE,
    OVERWRITE_PARTITIONS
  }

  /** What becomes of a file's columns that an existing table lacks. */
  public enum ExtraColumns {
    REFUSE,
    ADD,
    IGNORE
  }

  /** Files without a row are more often a failed export than a true result. */
  public enum WhenEmpty {
    REFUSE,
    COMMIT
  }
}
