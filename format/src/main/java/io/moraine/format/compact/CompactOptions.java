package io.moraine.format.compact;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to compact, and how.
 *
 * @param columns sort terms, with none for the table's own order; or the columns of a z-order
 * @param where only files that may hold a row that passes this SQL condition are rewritten
 * @param targetFileBytes replaces the table's {@code write.target-file-size-bytes}
 * @param rewriteAll also rewrites files that are fine, and moves all to the current partition spec
 */
public record CompactOptions(
    Strategy strategy,
    List<String> columns,
    @Nullable String where,
    @Nullable Long targetFileBytes,
    boolean rewriteAll,
    boolean dryRun) {
  public static final CompactOptions DEFAULT =
      new CompactOptions(Strategy.BINPACK, List.of(), null, null, false, false);

  private static final long MIN_TARGET_BYTES = 1L << 10;
  private static final long MAX_TARGET_BYTES = 1L << 40;

  /** The order of the rows in the new files. */
  public enum Strategy {
    BINPACK,
    SORT,
    ZORDER
  }

  public CompactOptions {
    columns = List.copyOf(columns);
    if (strategy == Strategy.BINPACK && !columns.isEmpty()) {
      throw new IllegalArgumentException("Bin-packing takes no columns: choose sort or z-order");
    } else if (strategy == Strategy.ZORDER && columns.isEmpty()) {
      throw new IllegalArgumentException("A z-order needs columns");
    } else if (where != null && where.isBlank()) {
      throw new IllegalArgumentException("The filter is empty");
    } else if (targetFileBytes != null
        && (targetFileBytes < MIN_TARGET_BYTES || targetFileBytes > MAX_TARGET_BYTES)) {
      throw new IllegalArgumentException(
          "The target file size must be from 1 KiB to 1 TiB, and is %d bytes"
              .formatted(targetFileBytes));
    }
  }
}
