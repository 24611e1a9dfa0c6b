package io.moraine.format.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.diff.Definition;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableLayoutTest {
  private static final Schema SCHEMA =
      new Schema(
          ((Types.StructType)
                  TypeText.parse(
                      "struct<id: long, \"Order Date\": timestamptz, \"price (usd)\": decimal(9,2),"
                          + " desc: string, ts: timestamp, ts_day: int, score: double, tags:"
                          + " list<string>, address: struct<city: string, zip: int>>"))
              .fields());

  @Test
  void readsBackWhatDescribePrints() {
    List<String> terms =
        List.of(
            "id",
            "bucket(16, id)",
            "truncate(10, id)",
            "month(Order Date)",
            "price (usd)",
            "bucket(3, price (usd))",
            "desc",
            "truncate(4, desc)",
            "day(ts)",
            "address.city");
    for (int seed = 0; seed < 200; seed++) {
      var random = new Random(seed);
      List<String> shuffled = new ArrayList<>(terms);
      Collections.shuffle(shuffled, random);
      List<String> partitioning = shuffled.subList(0, random.nextInt(terms.size()));
      List<String> order =
          shuffled.stream()
              .skip(random.nextInt(terms.size()))
              .map(term -> term + (random.nextBoolean() ? " ASC" : " DESC"))
              .map(term -> term + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST"))
              .toList();

      TableMetadata table = table(String.join(", ", partitioning), String.join(", ", order));

      assertThat(Definition.partitioning(table)).isEqualTo(partitioning);
      assertThat(Definition.sortOrder(table)).isEqualTo(order);
    }
  }

  @Test
  void readsOtherSpellings() {
    TableMetadata table =
        table("Days(`order date`), BUCKET(ID, 8), identity(\"address\".zip)", "desc, ID desc");

    assertThat(Definition.partitioning(table))
        .containsExactly("day(Order Date)", "bucket(8, id)", "address.zip");
    assertThat(Definition.sortOrder(table))
        .containsExactly("desc ASC NULLS FIRST", "id DESC NULLS LAST");
    assertThat(table("none", "").spec().isUnpartitioned()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nope | There is no column nope",
        "id, | A column's name is missing",
        "week(ts) | there is no transform week",
        "month(ts | neither a column nor a transform",
        "bucket(id) | takes a positive number and a column",
        "bucket(0, id) | takes a positive number and a column",
        "month(id) | id has the type long",
        "bucket(4, score) | score has the type double",
        "address | address has the type struct",
        "tags.element | inside a list or map",
        "id, ID | has id twice",
        "year(ts), day(ts) | both year(ts) and day(ts)"
      })
  void refusesAPartitioningWithTheCause(String text, String cause) {
    assertThatThrownBy(() -> table(text, ""))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void makesAKeyAndItsParentsRequired() {
    Schema keyed = key("ID, address.zip").schema(SCHEMA);

    assertThat(keyed.identifierFieldNames()).containsExactlyInAnyOrder("id", "address.zip");
    assertThat(TypeUtil.indexById(keyed.asStruct()).values())
        .filteredOn(Types.NestedField::isRequired)
        .map(Types.NestedField::name)
        .containsExactlyInAnyOrder("id", "address", "zip");
  }

  @ParameterizedTest
  @ValueSource(strings = {"score", "address", "tags.element"})
  void refusesAKeyThatIcebergCannotCompare(String column) {
    assertThatThrownBy(() -> key(column).schema(SCHEMA))
        .hasMessageStartingWith(column + " cannot be part of a key");
  }

  @Test
  void needsTheExactCaseWhereTwoNamesDifferInItAlone() {
    var twins =
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "ID", Types.LongType.get()));

    assertThat(key("ID").schema(twins).identifierFieldIds()).containsExactly(2);
    assertThatThrownBy(() -> key("Id").schema(twins)).hasMessage("Id could be ID or id");
  }

  private static TableLayout key(String columns) {
    return new TableLayout(List.of(), List.of(), List.of(columns), Map.of());
  }

  private static TableMetadata table(String partitioning, String order) {
    var layout = new TableLayout(List.of(partitioning), List.of(order), List.of(), Map.of());
    return TableMetadata.newTableMetadata(
        SCHEMA, layout.spec(SCHEMA), layout.sortOrder(SCHEMA), "nowhere", Map.of());
  }
}
