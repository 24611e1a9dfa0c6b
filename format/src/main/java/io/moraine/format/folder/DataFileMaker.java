package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import io.moraine.format.folder.Column.Kind;
import io.moraine.format.rows.DataException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.NaNUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** Describes a source's file as a manifest does, once the table's columns are settled. */
final class DataFileMaker {
  private final SourceTable source;
  private final FileFit fit;
  private final Column root;
  private final Partitions partitions;
  private final List<Column> partitionColumns;
  private final PartitionSpec spec;
  private final Schema schema;
  private final MetricsConfig metrics;

  DataFileMaker(
      SourceTable source, Column root, Partitions partitions, Table table, PartitionSpec spec) {
    this.source = source;
    this.fit = new FileFit(source);
    this.root = root;
    this.partitions = partitions;
    this.partitionColumns = partitions.columnsIn(root);
    this.spec = spec;
    this.schema = table.schema();
    this.metrics = MetricsConfig.forTable(table);
  }

  /** Throws {@link DataException} if its rows would break a rule of the table. */
  DataFile make(SourceFile file, StoredFile stored) {
    var survey = new Survey(stored, partitions.of(file, partitionColumns, spec));
    survey.visit(root, stored.columns(), List.of());
    survey.measurePartition();
    DataFiles.Builder builder =
        DataFiles.builder(spec)
            .withPath(source.folder().locationOf(file.key()))
            .withFormat(FileFormat.PARQUET)
            .withFileSizeInBytes(file.bytes())
            .withSplitOffsets(stored.splitOffsets())
            .withMetrics(survey.metrics());
    return (spec.isPartitioned() ? builder.withPartition(survey.partition) : builder).build();
  }

  private final class Survey {
    private final StoredFile file;
    private final PartitionData partition;
    private final Map<Integer, Long> sizes = new HashMap<>();
    private final Map<Integer, Long> values = new HashMap<>();
    private final Map<Integer, Long> nulls = new HashMap<>();
    private final Map<Integer, ByteBuffer> lower = new HashMap<>();
    private final Map<Integer, ByteBuffer> upper = new HashMap<>();

    Survey(StoredFile file, PartitionData partition) {
      this.file = file;
      this.partition = partition;
    }

    Metrics metrics() {
      return new Metrics(file.rows(), sizes, values, nulls, Map.of(), lower, upper);
    }

    /** Much that reads manifests goes by a column's statistics alone, and not by the partition. */
    void measurePartition() {
      for (int at = 0; at < partitionColumns.size(); at++) {
        Column column = partitionColumns.get(at);
        int id = requireNonNull(column.id());
        Object value = partition.get(at);
        Object bound = NaNUtil.isNaN(value) ? null : value;
        long absent = value == null ? file.rows() : 0;
        if (!values.containsKey(id)) {
          measure(id, column.type(), new ColumnStats(0, file.rows(), absent, bound, bound));
        }
      }
    }

    void visit(Column table, Column struct, List<String> path) {
      Set<Integer> found = new HashSet<>();
      for (Column stored : struct.children()) {
        int at = fit.indexOf(table.children(), stored);
        if (at < 0) {
          continue;
        }
        Column column = table.children().get(at);
        found.add(at);
        List<String> inner = StoredFile.pathOf(path, stored);
        ColumnStats stats = file.stats().get(inner);
        if (column.isRequired() && !stored.isRequired() && table.kind() != Kind.MAP) {
          checkNoNulls(column, stats);
        }
        if (column.kind() == Kind.PRIMITIVE && stats != null) {
          checkPartition(column, stats);
          measure(requireNonNull(column.id()), stored.type(), stats.safeFor(stored.type()));
        } else if (!column.isDropped()) {
          visit(column, stored, inner);
        }
      }
      for (int at = 0; at < table.children().size(); at++) {
        Column column = table.children().get(at);
        if (column.isRequired() && !found.contains(at) && !partitionColumns.contains(column)) {
          throw new DataException(
              "it lacks the column %s, which the table requires".formatted(column.name()));
        }
      }
    }

    /** The writers of a log enforce its rules, so there only proof of the opposite counts. */
    private void checkNoNulls(Column column, @Nullable ColumnStats stats) {
      Long count = stats == null ? null : stats.nulls();
      if (count == null ? source.log() == null : count > 0) {
        throw new DataException(
            "it may have nulls in %s, which the table requires".formatted(column.name()));
      }
    }

    /** Some readers take the partition's value and others the file's, so both must be the same. */
    private void checkPartition(Column column, ColumnStats stats) {
      int at = partitionColumns.indexOf(column);
      if (at < 0) {
        return;
      }
      Object value = partition.get(at);
      boolean isKnown =
          stats.nulls() != null && (stats.lower() != null || stats.nulls() == stats.values());
      boolean agrees =
          value == null
              ? Objects.equals(stats.nulls(), stats.values())
              : Objects.equals(stats.nulls(), 0L)
                  && isSame(value, stats.lower())
                  && isSame(value, stats.upper());
      if (!agrees && (isKnown || source.log() == null)) {
        throw new DataException(
            "it stores the partition column %s, and its footer does not show only the partition's value there"
                .formatted(column.name()));
      }
    }

    private static boolean isSame(Object value, @Nullable Object bound) {
      if (value instanceof Long number && bound instanceof Integer narrow) {
        return number == narrow.longValue();
      } else if (value instanceof Double || value instanceof Float) {
        // The bounds of zero are -0.0 and 0.0.
        return bound instanceof Number other
            && ((Number) value).doubleValue() == other.doubleValue();
      }
      return value.equals(bound);
    }

    private void measure(int id, Type type, ColumnStats stats) {
      MetricsModes.MetricsMode mode = MetricsUtil.metricsMode(schema, metrics, id);
      if (mode instanceof MetricsModes.None) {
        return;
      }
      sizes.put(id, stats.bytes());
      values.put(id, stats.values());
      if (stats.nulls() != null) {
        nulls.put(id, stats.nulls());
      }
      Object min = stats.lower();
      Object max = stats.upper();
      if (mode instanceof MetricsModes.Counts || min == null || max == null) {
        return;
      } else if (mode instanceof MetricsModes.Truncate cut && type.typeId() == Type.TypeID.STRING) {
        min = UnicodeUtil.truncateStringMin((String) min, cut.length());
        max = UnicodeUtil.truncateStringMax((String) max, cut.length());
      } else if (mode instanceof MetricsModes.Truncate cut && type.typeId() == Type.TypeID.BINARY) {
        min = BinaryUtil.truncateBinaryMin((ByteBuffer) min, cut.length());
        max = BinaryUtil.truncateBinaryMax((ByteBuffer) max, cut.length());
      }
      lower.put(id, Conversions.toByteBuffer(type, min));
      if (max != null) {
        upper.put(id, Conversions.toByteBuffer(type, max));
      }
    }
  }
}
