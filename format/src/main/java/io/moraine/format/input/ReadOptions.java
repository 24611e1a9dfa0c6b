package io.moraine.format.input;

import io.moraine.format.value.DateOrder;
import io.moraine.format.value.DecimalMark;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the files. Whatever is absent is found from the files themselves.
 *
 * @param columns the names for files that have no header
 * @param firstLine the line at which rows begin, where others stand between them and the header
 * @param footerRows how many rows at the end are no data
 * @param nulls the texts that stand for no value, beside the empty one
 */
public record ReadOptions(
    @Nullable InputFormat format,
    @Nullable Charset encoding,
    @Nullable Character delimiter,
    @Nullable Integer headerLine,
    List<String> columns,
    @Nullable Integer firstLine,
    @Nullable Integer footerRows,
    List<String> nulls,
    @Nullable DecimalMark decimalMark,
    @Nullable DateOrder dateOrder,
    @Nullable ZoneId zone,
    Set<Flag> flags) {

  /** What is off unless asked for. */
  public enum Flag {
    /** Takes the spaces around unquoted text away. */
    TRIM,
    /** Names new columns as the header spells them, not in lower case. */
    KEEP_CASE
  }
}
