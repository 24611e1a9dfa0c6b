package io.moraine.format.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeTextTest {
  private static final List<Type> PRIMITIVES =
      List.of(
          Types.BooleanType.get(),
          Types.IntegerType.get(),
          Types.LongType.get(),
          Types.FloatType.get(),
          Types.DoubleType.get(),
          Types.DecimalType.of(38, 38),
          Types.DecimalType.of(9, 0),
          Types.DateType.get(),
          Types.TimeType.get(),
          Types.TimestampType.withZone(),
          Types.TimestampType.withoutZone(),
          Types.TimestampNanoType.withZone(),
          Types.TimestampNanoType.withoutZone(),
          Types.StringType.get(),
          Types.UUIDType.get(),
          Types.FixedType.ofLength(7),
          Types.BinaryType.get(),
          Types.VariantType.get());
  private static final List<String> NAMES =
      List.of("a", "not", "größe", "unit price", "x,y", "say \"hi\"", "a<b>", "it's");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BIGINT | long",
        "smallint | int",
        "varchar(20) | string",
        "character varying (3) | string",
        "double precision | double",
        "numeric( 12 , 2 ) | decimal(12, 2)",
        "decimal(5) | decimal(5, 0)",
        "timestamp with time zone | timestamptz",
        "timestamp(3) without time zone | timestamp",
        "timestamp(9) with time zone | timestamptz_ns",
        "fixed(4) | fixed[4]",
        "int[][] | list<list<int>>",
        "array(text) | list<string>",
        "MAP<varchar,array<real>> | map<string, list<float>>"
      })
  void readsSqlSpellings(String text, String type) {
    assertThat(TypeText.parse(text)).hasToString(type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "strnig | there is no type strnig",
        "decimal | a decimal needs its digits",
        "decimal(39,0) | 1 to 38 digits",
        "decimal(2,3) | 1 to 38 digits",
        "decimal(99999999999,0) | expected a number",
        "fixed[0] | at least one byte",
        "timestamp(12) | nanoseconds at most",
        "list<int | expected '>', but found the end",
        "map<int> | expected ','",
        "struct<> | expected a name",
        "struct<a: int, A: int> | two fields are named A",
        "int unsigned | expected the end, but found 'unsigned'"
      })
  void refusesWithTheCause(String text, String cause) {
    assertThatThrownBy(() -> TypeText.parse(text))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void refusesEndlessNesting() {
    assertThatThrownBy(() -> TypeText.parse("list<".repeat(100_000)))
        .isInstanceOf(DataException.class);
  }

  @Test
  void readsRandomTypesBack() {
    for (int seed = 0; seed < 500; seed++) {
      Type type = randomType(new Random(seed), new AtomicInteger(), 3);
      Type parsed = TypeText.parse(text(type));

      assertThat(renumbered(parsed)).as(text(type)).isEqualTo(renumbered(type));
      assertThat(ids(parsed)).as(text(type)).hasSameSizeAs(ids(type));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "int default -7 | -7",
        "decimal(5,2) default 1.5 | 1.50",
        "string default 'it''s, here' comment 'c' | it's, here",
        "date default 1970-01-03 not null | 2",
        "timestamptz default '1970-01-01 01:00:01+01:00' | 1000000",
        "timestamp_ns default 1970-01-01T00:00:00.000000007 | 7",
        "boolean default TRUE | true"
      })
  void readsDefaults(String definition, String value) {
    Types.NestedField field = columnInV3(definition);

    assertThat(field.initialDefault()).hasToString(value).isEqualTo(field.writeDefault());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int default 1.5",
        "int default 3000000000",
        "float default 1e99",
        "double default 1f",
        "decimal(3,1) default 0.25",
        "decimal(3,1) default 100",
        "boolean default yes",
        "date default 03/04/2026",
        "timestamptz default 2026-03-01T00:00:00",
        "timestamp default 2026-03-01T00:00:00.1234567",
        "uuid default 1-1-1-1-1",
        "fixed[2] default ff",
        "list<int> default 1"
      })
  void refusesADefaultThatDoesNotFit(String definition) {
    assertThatThrownBy(() -> columnInV3(definition))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("cannot be the default of c");
  }

  private static Types.NestedField columnInV3(String definition) {
    var v3 = new TableLayout(List.of(), List.of(), List.of(), Map.of("format-version", "3"));
    return TableDefinition.of(List.of("c " + definition), v3).schema().findField("c");
  }

  private static Set<Integer> ids(Type type) {
    return TypeUtil.indexById(Types.StructType.of(Types.NestedField.optional(0, "top", type)))
        .keySet();
  }

  private static Type renumbered(Type type) {
    return TypeUtil.assignFreshIds(type, new AtomicInteger()::incrementAndGet);
  }

  private static Type randomType(Random random, AtomicInteger ids, int depth) {
    int shape = depth == 0 ? 0 : random.nextInt(4);
    if (shape == 0) {
      return PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
    }
    Type inner = randomType(random, ids, depth - 1);
    int id = ids.incrementAndGet();
    if (shape == 1) {
      return random.nextBoolean()
          ? Types.ListType.ofOptional(id, inner)
          : Types.ListType.ofRequired(id, inner);
    } else if (shape == 2) {
      return Types.MapType.ofOptional(ids.incrementAndGet(), id, Types.StringType.get(), inner);
    }
    String name = NAMES.get(random.nextInt(NAMES.size()));
    return Types.StructType.of(
        Types.NestedField.optional(id, name, inner, name),
        Types.NestedField.required(ids.incrementAndGet(), "z", randomType(random, ids, depth - 1)));
  }

  private static String text(Type type) {
    if (type instanceof Types.ListType list) {
      return "list<" + text(list.fields().get(0)) + ">";
    } else if (type instanceof Types.MapType map) {
      return "map<" + map.keyType() + ", " + text(map.fields().get(1)) + ">";
    } else if (type instanceof Types.StructType struct) {
      return struct.fields().stream()
          .map(field -> '"' + field.name().replace("\"", "\"\"") + "\": " + text(field))
          .collect(Collectors.joining(", ", "struct<", ">"));
    }
    return type.toString();
  }

  private static String text(Types.NestedField field) {
    return text(field.type())
        + (field.isRequired() ? " not null" : "")
        + (field.doc() == null ? "" : " comment '" + field.doc().replace("'", "''") + "'");
  }
}
