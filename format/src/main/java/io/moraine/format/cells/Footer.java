package io.moraine.format.cells;

import io.moraine.format.storage.WarehouseException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** What a Parquet file says of its columns. */
public final class Footer {
  private static final int TAIL_BYTES = 8;
  private static final int MAGIC = 0x31524150;

  /** How much larger a footer is as objects than on disk. */
  private static final int PARSED_FACTOR = 8;

  private static final Set<String> ENCODINGS =
      Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED");

  private final MessageType schema;
  private final List<BlockMetaData> rowGroups;

  private Footer(ParquetMetadata metadata) {
    schema = metadata.getFileMetaData().getSchema();
    rowGroups = metadata.getBlocks();
  }

  public static Footer of(DataFile file, FileIO io, Meter meter) {
    try (var held = new Holding(meter);
        SeekableInputStream in =
            io.newInputFile(file.location(), file.fileSizeInBytes()).newStream()) {
      return read(in, file, held);
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read", file.location(), e);
    }
  }

  static Footer read(SeekableInputStream in, DataFile file, Meter meter) throws IOException {
    long tailStart = file.fileSizeInBytes() - TAIL_BYTES;
    ByteBuffer tail =
        ByteBuffer.wrap(bytes(in, tailStart, TAIL_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    int length = tail.getInt();
    if (tail.getInt() != MAGIC || length < 0 || length > tailStart) {
      throw new IOException("it does not end as a Parquet file does");
    }
    meter.hold((long) length * PARSED_FACTOR);
    var footer =
        new Footer(
            new ParquetMetadataConverter()
                .fromParquetMetadata(
                    Util.readFileMetaData(
                        new ByteArrayInputStream(bytes(in, tailStart - length, length)))));
    long rows = footer.rowGroups.stream().mapToLong(BlockMetaData::getRowCount).sum();
    if (rows != file.recordCount()) {
      throw new IOException(
          "it holds %d rows, and its manifest states %d".formatted(rows, file.recordCount()));
    }
    return footer;
  }

  private static byte[] bytes(SeekableInputStream in, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.seek(offset);
    try {
      IOUtil.readFully(in, bytes, 0, length);
    } catch (EOFException e) {
      throw new IOException("it is shorter than its manifest states", e);
    }
    return bytes;
  }

  /** The field id that each stored column, nested ones too, is read as; only those of a schema. */
  public Map<List<String>, Integer> fieldsOf(Schema wanted, @Nullable NameMapping mapping) {
    Map<List<String>, Integer> ids = new HashMap<>();
    collectIds(withIds(mapping), List.of(), ids);
    ids.values().removeIf(id -> wanted.findField(id) == null);
    return ids;
  }

  private static void collectIds(
      GroupType group, List<String> path, Map<List<String>, Integer> ids) {
    for (var field : group.getFields()) {
      List<String> inner = Stream.concat(path.stream(), Stream.of(field.getName())).toList();
      if (field.getId() != null) {
        ids.put(inner, field.getId().intValue());
      }
      if (!field.isPrimitive()) {
        collectIds(field.asGroupType(), inner, ids);
      }
    }
  }

  /** As Iceberg's reader assigns them. */
  MessageType withIds(@Nullable NameMapping mapping) {
    if (ParquetSchemaUtil.hasIds(schema)) {
      return schema;
    }
    return mapping == null
        ? ParquetSchemaUtil.addFallbackIds(schema)
        : ParquetSchemaUtil.applyNameMapping(schema, mapping);
  }

  /** The pieces of each top-level column, by its name. */
  Map<String, List<ColumnChunkMetaData>> chunks() {
    return rowGroups.stream()
        .flatMap(group -> group.getColumns().stream())
        .collect(Collectors.groupingBy(chunk -> chunk.getPath().toArray()[0]));
  }

  /** Whether {@link FlatColumn} reads these pieces just as Iceberg would. */
  static boolean isFlat(
      org.apache.parquet.schema.Type stored, Type type, List<ColumnChunkMetaData> chunks) {
    return stored.isPrimitive()
        && !stored.isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED)
        && needsNoConversion(stored.asPrimitiveType(), type)
        && chunks.stream()
            .allMatch(
                chunk ->
                    PageStream.CODECS.contains(chunk.getCodec())
                        && chunk.getEncodings().stream()
                            .map(Encoding::name)
                            .allMatch(ENCODINGS::contains));
  }

  private static boolean needsNoConversion(PrimitiveType column, Type type) {
    PrimitiveTypeName stored = column.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = column.getLogicalTypeAnnotation();
    boolean isSigned =
        meaning == null
            || (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation whole
                && whole.isSigned());
    return switch (type.typeId()) {
      case BOOLEAN -> stored == PrimitiveTypeName.BOOLEAN;
      case INTEGER -> isSigned && stored == PrimitiveTypeName.INT32;
      case LONG ->
          isSigned && (stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64);
      case FLOAT -> stored == PrimitiveTypeName.FLOAT;
      case DOUBLE -> stored == PrimitiveTypeName.FLOAT || stored == PrimitiveTypeName.DOUBLE;
      case DATE -> LogicalTypeAnnotation.dateType().equals(meaning);
      case TIME ->
          meaning instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time
              && time.getUnit() == LogicalTypeAnnotation.TimeUnit.MICROS;
      case TIMESTAMP -> hasUnit(meaning, LogicalTypeAnnotation.TimeUnit.MICROS);
      case TIMESTAMP_NANO -> hasUnit(meaning, LogicalTypeAnnotation.TimeUnit.NANOS);
      case DECIMAL ->
          meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal
              && decimal.getScale() == ((Types.DecimalType) type).scale();
      case STRING, BINARY ->
          stored == PrimitiveTypeName.BINARY
              && (meaning == null || meaning.equals(LogicalTypeAnnotation.stringType()));
      case UUID, FIXED -> stored == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      default -> false;
    };
  }

  private static boolean hasUnit(
      @Nullable LogicalTypeAnnotation meaning, LogicalTypeAnnotation.TimeUnit unit) {
    return meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp
        && timestamp.getUnit() == unit;
  }
}
