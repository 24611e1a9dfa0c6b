package io.moraine.format.compact;

import static io.moraine.format.compact.CompactOptions.DEFAULT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.rows.DataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptionKeyMetadata;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class StoredTextTest {
  private static final Types.StringType TEXT = Types.StringType.get();
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "top", TEXT),
          optional(2, "struct", Types.StructType.of(optional(5, "inner", TEXT))),
          optional(3, "list", Types.ListType.ofOptional(6, TEXT)),
          optional(4, "map", Types.MapType.ofOptional(7, 8, TEXT, TEXT)));

  /** {@link #spoil} turns the mark into the other, in Latin-1. */
  private static final String MARK = "to spoil?";

  private static final String SPOILED = "to spoil" + Character.toString(0xE9);
  private static final String REPLACEMENT = Character.toString(0xFFFD);

  enum Place {
    TOP,
    STRUCT,
    LIST,
    MAP_KEY,
    MAP_VALUE
  }

  static Stream<Arguments> places() {
    return Stream.of(FileFormat.PARQUET, FileFormat.AVRO)
        .flatMap(format -> Stream.of(Place.values()).map(place -> Arguments.of(format, place)));
  }

  @ParameterizedTest
  @MethodSource("places")
  void textThatIsNotUtf8IsRefused(FileFormat format, Place place) throws IOException {
    Sandbox box = uncompressed(SCHEMA, 2);
    box.append(box.row("a"));
    DataFile file = box.append(format, List.of(row(box, place, "fine"), row(box, place, MARK)));
    spoil(box, file);

    assertThatThrownBy(() -> box.compact(DEFAULT))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll(file.location(), "not UTF-8");
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "AVRO"})
  void theReplacementCharacterAndDeletedRowsAreNoObstacle(FileFormat format) throws IOException {
    Sandbox box = uncompressed(SCHEMA, 2);
    List<Record> sound =
        Stream.of(Place.values()).map(place -> row(box, place, REPLACEMENT)).toList();
    List<Record> stored = new ArrayList<>(sound);
    stored.add(3, row(box, Place.LIST, MARK));
    DataFile file = box.append(format, stored);
    spoil(box, file);
    var deletes =
        new GenericFileWriterFactory.Builder(box.table)
            .build()
            .newPositionDeleteWriter(
                EncryptedFiles.encryptedOutput(
                    box.newFile(FileFormat.PARQUET), EncryptionKeyMetadata.EMPTY),
                box.table.spec(),
                null);
    try (deletes) {
      deletes.write(PositionDelete.<Record>create().set(file.location(), 3));
    }
    box.table.newRowDelta().addDeletes(deletes.toDeleteFile()).commit();

    assertThat(box.compact(DEFAULT).rewrittenFiles()).isEqualTo(1);
    assertThat(box.rows()).isEqualTo(sound.stream().map(Sandbox::text).sorted().toList());
  }

  @Test
  void aVariantKeepsItsBytes() throws IOException {
    Sandbox box = uncompressed(new Schema(optional(1, "doc", Types.VariantType.get())), 3);
    box.append(box.row());
    spoil(box, box.append(box.row(Variant.of(Variants.emptyMetadata(), Variants.of(MARK)))));

    box.compact(DEFAULT);

    assertThat(box.files()).hasSize(1);
    assertThat(bytesOf(box, box.files().get(0))).contains(SPOILED);
  }

  @Test
  void aShreddedVariantsTextIsCheckedToo() throws IOException {
    Sandbox box = uncompressed(new Schema(optional(1, "doc", Types.VariantType.get())), 3);
    box.append(box.row());
    DataWriter<Record> writer =
        Parquet.writeData(box.newFile(FileFormat.PARQUET))
            .forTable(box.table)
            .variantShreddingFunc(
                (id, name) ->
                    org.apache.parquet.schema.Types.optional(PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.stringType())
                        .named("typed_value"))
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(box.row(Variant.of(Variants.emptyMetadata(), Variants.of(MARK))));
    }
    box.table.newFastAppend().appendFile(writer.toDataFile()).commit();
    spoil(box, writer.toDataFile());

    assertThatThrownBy(() -> box.compact(DEFAULT)).hasMessageContaining("not UTF-8");
  }

  private static Sandbox uncompressed(Schema schema, int version) {
    Sandbox box = new Sandbox(schema, PartitionSpec.unpartitioned(), version);
    box.table
        .updateProperties()
        .set(TableProperties.PARQUET_COMPRESSION, "uncompressed")
        .set(TableProperties.AVRO_COMPRESSION, "uncompressed")
        .commit();
    return box;
  }

  private static Record row(Sandbox box, Place place, String text) {
    Record struct = GenericRecord.create(box.table.schema().findType("struct").asStructType());
    return switch (place) {
      case TOP -> box.row(text);
      case STRUCT -> box.row(null, struct.copy("inner", text), List.of());
      case LIST -> box.row(null, null, Arrays.asList("first", null, text));
      case MAP_KEY -> box.row(null, null, null, Map.of(text, "value"));
      case MAP_VALUE -> box.row(null, null, null, Map.of("key", text));
    };
  }

  private static void spoil(Sandbox box, DataFile file) throws IOException {
    String bytes = bytesOf(box, file);
    assertThat(bytes).contains(MARK);
    try (var out = box.table.io().newOutputFile(file.location()).createOrOverwrite()) {
      out.write(bytes.replace(MARK, SPOILED).getBytes(ISO_8859_1));
    }
  }

  private static String bytesOf(Sandbox box, DataFile file) throws IOException {
    try (var in = box.table.io().newInputFile(file.location()).newStream()) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}
