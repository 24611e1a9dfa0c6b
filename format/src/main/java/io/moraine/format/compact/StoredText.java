package io.moraine.format.compact;

import io.moraine.format.rows.DataException;
import io.moraine.format.scan.TaskReader;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.parquet.ParquetValueReaders;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's readers quietly replace bytes that are not UTF-8. Where a row has the replacement
 * character, only the file's own bytes tell whether it was written so.
 */
final class StoredText {
  private static final char REPLACEMENT_CHARACTER = 0xFFFD;

  private StoredText() {}

  /** Whether a row or value has the replacement character, at any depth. */
  static boolean isDoubtful(@Nullable Object value) {
    if (value == null || value instanceof Number) {
      return false;
    } else if (value instanceof String text) {
      return text.indexOf(REPLACEMENT_CHARACTER) >= 0;
    } else if (value instanceof Record row) {
      for (int at = 0; at < row.size(); at++) {
        if (isDoubtful(row.get(at))) {
          return true;
        }
      }
      return false;
    } else if (value instanceof Collection<?> items) {
      return items.stream().anyMatch(StoredText::isDoubtful);
    } else if (value instanceof Map<?, ?> map) {
      return isDoubtful(map.keySet()) || isDoubtful(map.values());
    }
    return value instanceof Variant variant && hasDoubtfulText(variant.value());
  }

  /** The strings of a shredded variant are decoded like any others. */
  private static boolean hasDoubtfulText(VariantValue value) {
    if (value.type() == PhysicalType.OBJECT) {
      for (String name : value.asObject().fieldNames()) {
        if (hasDoubtfulText(value.asObject().get(name))) {
          return true;
        }
      }
    } else if (value.type() == PhysicalType.ARRAY) {
      for (int at = 0; at < value.asArray().numElements(); at++) {
        if (hasDoubtfulText(value.asArray().get(at))) {
          return true;
        }
      }
    }
    return value.type() == PhysicalType.STRING && isDoubtful(value.asPrimitive().get());
  }

  /** Refuses a file in which a live row has text that is not UTF-8. */
  static void check(
      DataFile file, TableMetadata table, FileIO io, LongPredicate isDeleted, LongConsumer onRow) {
    InputFile input = io.newInputFile(file.location(), file.fileSizeInBytes());
    try (CloseableIterable<Boolean> rows =
        file.format() == FileFormat.AVRO ? avroRows(input) : parquetRows(input, table)) {
      long position = 0;
      for (boolean isSound : rows) {
        if (!isSound && !isDeleted.test(position)) {
          throw new DataException(
              "Row %d of %s holds text that is not UTF-8, which a rewrite would change"
                  .formatted(position + 1, file.location()),
              "Correct or delete such rows, or leave their partition out with a filter.");
        }
        onRow.accept(position++);
      }
    } catch (IOException e) {
      throw new WarehouseException("read", file.location(), e);
    }
  }

  private static CloseableIterable<Boolean> avroRows(InputFile file) throws IOException {
    var rows = new DataFileStream<>(file.newStream(), new AvroRow());
    return CloseableIterable.combine(rows, rows);
  }

  private static CloseableIterable<Boolean> parquetRows(InputFile file, TableMetadata table) {
    return Parquet.read(file)
        .project(table.schema())
        .withNameMapping(TaskReader.nameMapping(table.properties()))
        .createReaderFunc(stored -> new ParquetRow(stored, table.schema()))
        .build();
  }

  private static boolean isText(PrimitiveType column, Schema schema) {
    return column.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY
        && (LogicalTypeAnnotation.stringType().equals(column.getLogicalTypeAnnotation())
            || (column.getId() != null
                && Types.StringType.get().equals(schema.findType(column.getId().intValue()))));
  }

  private static boolean isUtf8(ByteBuffer bytes) {
    try {
      Utf8.decoded(bytes);
      return true;
    } catch (BadValue e) {
      return false;
    }
  }

  /** Reads a row as whether all its text is UTF-8. */
  private static final class AvroRow extends GenericDatumReader<Boolean> {
    @Override
    public Boolean read(@Nullable Boolean reuse, Decoder in) throws IOException {
      return isSound(getSchema(), in);
    }

    private static boolean isSound(org.apache.avro.Schema type, Decoder in) throws IOException {
      boolean isSound = true;
      switch (type.getType()) {
        case STRING -> isSound = isUtf8(in.readBytes(null));
        case UNION -> isSound = isSound(type.getTypes().get(in.readIndex()), in);
        case RECORD -> {
          for (var field : type.getFields()) {
            isSound &= isSound(field.schema(), in);
          }
        }
        case ARRAY -> {
          for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (long at = 0; at < count; at++) {
              isSound &= isSound(type.getElementType(), in);
            }
          }
        }
        case MAP -> {
          for (long count = in.readMapStart(); count > 0; count = in.mapNext()) {
            for (long at = 0; at < count; at++) {
              isSound &= isUtf8(in.readBytes(null));
              isSound &= isSound(type.getValueType(), in);
            }
          }
        }
        default -> skip(type, in);
      }
      return isSound;
    }
  }

  /** Reads a row as whether all its text is UTF-8. */
  private static final class ParquetRow
      extends ParquetValueReaders.StructReader<Boolean, boolean[]> {
    ParquetRow(MessageType stored, Schema schema) {
      super(
          ParquetSchemaUtil.pruneColumns(stored, schema).getColumns().stream()
              .filter(column -> isText(column.getPrimitiveType(), schema))
              .<ParquetValueReader<?>>map(TextColumn::new)
              .toList());
    }

    @Override
    protected boolean[] newStructData(@Nullable Boolean reuse) {
      return new boolean[] {true};
    }

    @Override
    protected Object getField(boolean[] isSound, int at) {
      return isSound[0];
    }

    @Override
    protected void set(boolean[] isSound, int at, Object isColumnSound) {
      isSound[0] &= (Boolean) isColumnSound;
    }

    @Override
    protected Boolean buildStruct(boolean[] isSound) {
      return isSound[0];
    }
  }

  /** Takes all of a row's values at once, however deep in lists they lie. */
  private static final class TextColumn extends ParquetValueReaders.PrimitiveReader<Boolean> {
    private final int presentLevel;

    TextColumn(ColumnDescriptor stored) {
      super(stored);
      presentLevel = stored.getMaxDefinitionLevel();
    }

    @Override
    public Boolean read(@Nullable Boolean reuse) {
      boolean isSound = true;
      do {
        if (column.currentDefinitionLevel() == presentLevel) {
          isSound &= isUtf8(column.nextBinary().toByteBuffer());
        } else {
          column.nextNull();
        }
      } while (column.hasNext() && column.currentRepetitionLevel() > 0);
      return isSound;
    }
  }
}
