package io.moraine.format.folder;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that holds rows of the source.
 *
 * @param partition its value in each partition column, as text
 */
public record SourceFile(
    String key,
    long bytes,
    long modifiedMillis,
    List<@Nullable String> partition,
    @Nullable Deleted deleted) {

  /**
   * The rows of the file that the source no longer has.
   *
   * @param id changes whenever they do
   * @param positions reads them, in rising order
   */
  public record Deleted(String id, long count, Supplier<long[]> positions) {}

  long deletedCount() {
    return deleted == null ? 0 : deleted.count;
  }

  @Nullable String deletedId() {
    return deleted == null ? null : deleted.id;
  }
}
