package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Finds values in Spark 2's calendar, which Spark converts as it reads, and Iceberg does not. */
final class LegacyCalendar {
  /** Before these, the calendars of Spark 2 and of all later readers differ. */
  private static final long FIRST_COMMON_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  private static final long FIRST_COMMON_MICROS =
      DateTimeUtil.microsFromTimestamp(LocalDate.of(1900, 1, 1).atStartOfDay());

  private LegacyCalendar() {}

  /**
   * Throws {@link DataException} unless the bounds rule out early dates and timestamps.
   *
   * @param chunks by the path of their column, also inside lists and maps
   */
  static void check(FileMetaData file, Map<List<String>, List<ColumnChunkMetaData>> chunks) {
    if (!file.getKeyValueMetaData().containsKey("org.apache.spark.legacyDateTime")
        && !sparkVersion(file).startsWith("2.")) {
      return;
    }
    for (var column : file.getSchema().getColumns()) {
      LogicalTypeAnnotation type = column.getPrimitiveType().getLogicalTypeAnnotation();
      List<String> path = List.of(column.getPath());
      List<ColumnChunkMetaData> own = chunks.getOrDefault(path, List.of());
      if (type instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
        checkColumn(path, ColumnStats.of(Types.DateType.get(), own), FIRST_COMMON_DAY);
      } else if (type instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation) {
        checkColumn(path, ColumnStats.of(Types.TimestampType.withZone(), own), FIRST_COMMON_MICROS);
      }
    }
  }

  private static void checkColumn(List<String> path, ColumnStats stats, long firstCommon) {
    boolean isCommon =
        stats.lower() instanceof Number first
            ? first.longValue() >= firstCommon
            : Objects.equals(stats.nulls(), stats.values());
    if (!isCommon) {
      throw new DataException(
          "its column %s %s early dates in Spark 2's calendar, which Iceberg would read as other days"
              .formatted(String.join(".", path), stats.lower() == null ? "may hold" : "holds"));
    }
  }

  /** Spark kept that calendar for INT96 until 3.1, and the type has no bounds to check. */
  static boolean hasInt96(FileMetaData file) {
    boolean isLegacy =
        file.getKeyValueMetaData().containsKey("org.apache.spark.legacyINT96")
            || sparkVersion(file).startsWith("2.")
            || sparkVersion(file).startsWith("3.0.");
    return isLegacy
        && file.getSchema().getColumns().stream()
            .anyMatch(
                column ->
                    column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96);
  }

  private static String sparkVersion(FileMetaData file) {
    return file.getKeyValueMetaData().getOrDefault("org.apache.spark.version", "");
  }
}
