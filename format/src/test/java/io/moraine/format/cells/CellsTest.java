package io.moraine.format.cells;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.scan.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CellsTest {
  private static final Type TEXT = Types.StringType.get();

  @Test
  void valuesReadBackAndAreEqualOnlyWhenTheirBytesAre() {
    for (int seed = 0; seed < 200; seed++) {
      var rows = new RandomRows(new Random(seed));
      for (Types.NestedField field : RandomRows.SCHEMA.columns()) {
        Object one = rows.value(field.type());
        Object other = rows.value(field.type());
        assertThat(new CellReader(bytes(field.type(), one), 0).read(field.type())).isEqualTo(one);
        assertThat(Arrays.equals(bytes(field.type(), one), bytes(field.type(), other)))
            .as("%s and %s", one, other)
            .isEqualTo(Objects.deepEquals(one, other));
      }
    }
  }

  @Test
  void bytesSortAsTheirValuesDo() {
    assertAscending(TEXT, null, "", "\0", "\0\0", "\1", "a", "a\0", "ab", "é");
    assertAscending(Types.LongType.get(), null, Long.MIN_VALUE, -1L, 0L, 9L, 10L, Long.MAX_VALUE);
    assertAscending(
        Types.DoubleType.get(), Double.NEGATIVE_INFINITY, -2.0, -1.0, -0.0, 0.0, 1.0, Double.NaN);
    assertAscending(
        Types.DecimalType.of(38, 0),
        Stream.of("-1e30", "-1", "0", "9223372036854775807", "9223372036854775808", "1e30")
            .map(BigDecimal::new)
            .toArray());
    assertAscending(
        Types.ListType.ofOptional(1, TEXT),
        null,
        List.of(),
        Collections.singletonList(null),
        List.of(""),
        List.of("a", "b"),
        List.of("ab"));
  }

  @Test
  void formsOfOneValueAreEqual() {
    Type real = Types.DoubleType.get();
    assertThat(bytes(real, Double.longBitsToDouble(0xfff8000000000123L)))
        .isEqualTo(bytes(real, Float.NaN));

    Type map = Types.MapType.ofOptional(1, 2, TEXT, TEXT);
    var entries = new TreeMap<>(Map.of("a", "1", "b", "2"));
    assertThat(bytes(map, entries)).isEqualTo(bytes(map, entries.descendingMap()));
  }

  @Test
  void variantsAreEqualWhateverTheirDictionaries() {
    Type type = Types.VariantType.get();
    byte[] plain = bytes(type, variant(Variants.metadata("b"), 1));

    assertThat(bytes(type, variant(Variants.metadata("z", "b", "a"), 1))).isEqualTo(plain);
    assertThat(bytes(type, variant(Variants.metadata("b"), 2))).isNotEqualTo(plain);
    assertThat(Values.json(new CellReader(plain, 0).read(type))).isEqualTo("{\"b\":1}");
  }

  private static Variant variant(VariantMetadata names, int value) {
    ShreddedObject object = Variants.object(names);
    object.put("b", Variants.of(value));
    return Variant.of(names, object);
  }

  private static void assertAscending(Type type, @Nullable Object... values) {
    for (int i = 1; i < values.length; i++) {
      assertThat(Arrays.compareUnsigned(bytes(type, values[i - 1]), bytes(type, values[i])))
          .as("%s before %s", values[i - 1], values[i])
          .isNegative();
    }
  }

  private static byte[] bytes(Type type, @Nullable Object value) {
    var buffer = new CellBuffer();
    Cells.write(type, value, buffer);
    return buffer.toArray();
  }
}
