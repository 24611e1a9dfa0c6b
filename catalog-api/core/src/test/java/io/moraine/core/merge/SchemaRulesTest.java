package io.moraine.core.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Rule;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schemas merge by field id and attribute. */
class SchemaRulesTest extends TwoBranches {
  private static final Type INT = Types.IntegerType.get();
  private static final Type LONG = Types.LongType.get();
  private static final Type STRUCT =
      Types.StructType.of(
          Types.NestedField.optional(1, "x", INT), Types.NestedField.optional(2, "y", INT));

  @Test
  void differentAttributesOfOneColumnMerge() {
    startWith("n", INT);
    alter(etl).renameColumn("n", "count").commit();
    etl.append(c(5).with("count", 1));
    alter(main).updateColumn("n", Types.LongType.get(), "how many").commit();
    main.append(c(6).with("n", 1L << 40));

    assertMergesBothWays(
        a(1), a(2), b(3), b(4), c(5).with("count", 1), c(6).with("count", 1L << 40));
    assertThat(main.metadata().schema().findField(4))
        .isEqualTo(Types.NestedField.optional(4, "count", LONG, "how many"));
  }

  @Test
  void theWidestTypeWins() {
    startWith("n", Types.DecimalType.of(5, 2));
    alter(etl).updateColumn("n", Types.DecimalType.of(20, 2)).commit();
    alter(main).updateColumn("n", Types.DecimalType.of(9, 2)).commit();

    assertMergesBothWays(a(1), a(2), b(3), b(4));
    assertThat(List.of(main, etl))
        .extracting(table -> table.metadata().schema().findType("n"))
        .containsOnly(Types.DecimalType.of(20, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "comment", "default"})
  void twoEditsOfOneAttribute(String attribute) {
    start(TableShape.V3);
    Map.of("one", main, "other", etl)
        .forEach(
            (text, table) -> {
              UpdateSchema update =
                  switch (attribute) {
                    case "name" -> alter(table).renameColumn("value", "value_" + text);
                    case "comment" -> alter(table).updateColumnDoc("value", text);
                    default -> alter(table).updateColumnDefault("value", Literal.of(text));
                  };
              update.commit();
            });

    assertConflictsBothWays(Rule.SCHEMA, "column value", "different " + attribute);
  }

  @Test
  void aDropAgainstAnEdit() {
    startWith("n", INT);
    alter(etl).deleteColumn("n").commit();
    alter(main).updateColumnDoc("n", "needed").commit();

    assertConflictsBothWays(Rule.SCHEMA, "column n ");
  }

  @Test
  void aDropTakesTheOtherSidesValuesAlong() {
    startWith("n", INT);
    alter(etl).deleteColumn("n").commit();
    main.append(c(5).with("n", 1));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5));
  }

  @Test
  void theSameNewColumnKeepsTheIdThatWasWritten() {
    start(TableShape.V2);
    main.addColumn("n", INT);
    etl.addColumn("n", INT).append(c(5).with("n", 1));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5).with("n", 1));
  }

  @Test
  void theSameNewColumnWrittenOnBothSides() {
    start(TableShape.V2);
    main.addColumn("n", INT).append(c(6).with("n", 2));
    etl.addColumn("n", INT).append(c(5).with("n", 1));

    assertConflictsBothWays(Rule.SCHEMA, "column n ", "both sides have written rows since");
  }

  @Test
  void aColumnThatLostToItsTwinIsWrittenLater() {
    start(TableShape.V2);
    main.addColumn("n", INT);
    etl.addColumn("n", INT);
    merge();
    etl.append(c(5).with("n", 1));

    refused(ETL, Rule.SCHEMA, "column n ");
  }

  @Test
  void oneNameForTwoColumns() {
    start(TableShape.V2);
    alter(main).renameColumn("value", "n").commit();
    etl.addColumn("n", Types.StringType.get());

    assertConflictsBothWays(Rule.SCHEMA, "column n ", "ids 3 and 4");
  }

  @Test
  void aNewRequiredColumnAgainstUnseenWrites() {
    start(TableShape.V2);
    alter(etl).addRequiredColumn("n", INT).commit();
    main.append(c(5));

    assertConflictsBothWays(Rule.SCHEMA, "column n ", "required");
  }

  @Test
  void aColumnMadeRequiredAgainstUnseenWrites() {
    start(TableShape.V2);
    alter(etl).requireColumn("value").commit();
    main.append(c(5));

    assertConflictsBothWays(Rule.SCHEMA, "column value ", "required");
  }

  @Test
  void aNewRequiredColumnWithADefaultFillsUnseenWrites() {
    lake.create("main", "t", TableShape.V3);
    fork();
    alter(etl).addRequiredColumn("n", INT, Literal.of(7)).commit();
    main.append(c(5));

    assertMergesBothWays(c(5).with("n", 7));
  }

  @Test
  void aNewKeyAgainstUnseenWrites() {
    start(TableShape.V2);
    alter(etl).setIdentifierFields("id").commit();
    main.append(c(1));

    assertConflictsBothWays(Rule.SCHEMA, "new identifier fields");
  }

  @Test
  void twoDifferentKeys() {
    start(TableShape.V2);
    alter(etl).setIdentifierFields("id").commit();
    alter(main).setIdentifierFields("id", "part").commit();

    assertConflictsBothWays(Rule.SCHEMA, "different identifier fields");
  }

  @Test
  void nestedFieldsMerge() {
    create(TableShape.V2)
        .addColumn("s", STRUCT)
        .addColumn("l", Types.ListType.ofOptional(3, STRUCT))
        .addColumn("m", Types.MapType.ofOptional(1, 2, Types.StringType.get(), INT));
    fork();
    alter(etl)
        .addColumn("s", "e", INT)
        .deleteColumn("l.x")
        .updateColumn("m.value", Types.LongType.get())
        .commit();
    alter(main).addColumn("s", "p", INT).addColumn("l", "z", INT).renameColumn("s.x", "w").commit();

    merge();

    Schema schema = main.metadata().schema();
    assertThat(schema.findType("s").asStructType().fields())
        .extracting(Types.NestedField::name)
        .containsExactly("w", "y", "p", "e");
    assertThat(schema.findType("l.element").asStructType().fields())
        .extracting(Types.NestedField::name)
        .containsExactly("y", "z");
    assertThat(schema.findType("m.value")).isEqualTo(LONG);
  }

  @Test
  void aFieldAddedInsideADroppedStruct() {
    startWith("s", STRUCT);
    alter(etl).addColumn("s", "z", INT).commit();
    alter(main).deleteColumn("s").commit();

    assertConflictsBothWays(Rule.SCHEMA, "s.z");
  }

  @Test
  void twoDropsThatEmptyAStruct() {
    startWith("s", STRUCT);
    alter(etl).deleteColumn("s.x").commit();
    alter(main).deleteColumn("s.y").commit();

    assertConflictsBothWays(Rule.SCHEMA, "leave s without its fields");
  }

  @Test
  void aMoveMergesWithANewColumn() {
    start(TableShape.V2);
    alter(etl).moveFirst("value").commit();
    main.addColumn("n", INT);

    merge();

    assertThat(main.metadata().schema().columns())
        .extracting(Types.NestedField::name)
        .startsWith("value")
        .containsSubsequence("id", "part")
        .contains("n");
  }

  @Test
  void twoDifferentMoves() {
    start(TableShape.V2);
    alter(etl).moveFirst("value").commit();
    alter(main).moveFirst("part").commit();

    assertConflictsBothWays(Rule.SCHEMA, "different orders");
  }

  @Test
  void aDropOfWhatTheOtherPartitionsBy() {
    startWith("n", INT);
    alter(etl).deleteColumn("n").commit();
    main.iceberg().updateSpec().addField("n").commit();

    assertConflictsBothWays(Rule.PARTITIONING, "dropped a column");
  }

  @Test
  void aDropOfWhatTheOtherOncePartitionedFilesBy() {
    startWith("n", INT);
    alter(etl).deleteColumn("n").commit();
    main.iceberg().updateSpec().addField("n").commit();
    String file = fileOf(main.append(c(5).with("n", 1)), 5);
    main.iceberg().updateSpec().removeField("n").commit();

    refused(ETL, Rule.PARTITIONING, file);
  }

  @Test
  void aDropOfWhatOnlyAnUnusedSpecOfTheOtherHasLeavesAUsableTable() {
    startWith("n", INT);
    alter(etl).deleteColumn("n").commit();
    main.iceberg().updateSpec().addField("n").commit();
    main.iceberg().updateSpec().removeField("n").commit();

    assertMergesBothWays(a(1), a(2), b(3), b(4));
    assertThat(idsOf(main.append(c(5)).delete(WriteMode.MERGE_ON_READ, Row.ids(1))))
        .containsExactly(2L, 3L, 4L, 5L);
  }

  @Test
  void aDropOfWhatTheOtherSortsBy() {
    startWith("n", INT);
    alter(etl).deleteColumn("n").commit();
    main.iceberg().replaceSortOrder().asc("n").commit();

    assertConflictsBothWays(Rule.SORT_ORDER, "dropped a column");
  }

  @Test
  void aDropOfWhatTheOtherDeletesBy() {
    start(TableShape.V2);
    alter(etl).deleteColumn("id").commit();
    main.equalityDeleteIds(1);

    assertConflictsBothWays(Rule.SCHEMA, "column id,");
  }

  @Test
  void aRewriteWithoutAColumnThatTheOtherBroughtBack() {
    create(TableShape.V2).addColumn("n", INT).append(c(5).with("n", 1));
    alter(main).deleteColumn("n").commit();
    fork();
    etl.compact();
    landed(revert("main"));

    assertConflictsBothWays(Rule.SCHEMA, "column n ");
  }

  @Test
  void newColumnsMergeInATablesNameMapping() {
    startWithNameMapping();
    alter(etl).addColumn("email", INT).addColumn("s", "e", INT).commit();
    alter(main).addColumn("phone", INT).renameColumn("s.x", "w").commit();

    merge();

    NameMapping mapping =
        NameMappingParser.fromJson(
            main.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING));
    assertThat(main.metadata().schema().idToName())
        .hasSize(9)
        .allSatisfy((id, name) -> assertThat(mapping.find(name).id()).isEqualTo(id));
    assertThat(mapping.find("s.x")).isEqualTo(mapping.find("s.w"));
  }

  @Test
  void aNameMappingCannotGiveOneNameTwoIds() {
    startWithNameMapping();
    alter(etl.addColumn("n", INT)).renameColumn("n", "count").commit();
    main.addColumn("n", INT);

    assertConflictsBothWays(Rule.PROPERTY, TableProperties.DEFAULT_NAME_MAPPING);
  }

  private void startWithNameMapping() {
    Schema schema = create(TableShape.V2).addColumn("s", STRUCT).metadata().schema();
    main.set(
        TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(schema)));
    fork();
  }

  private void startWith(String column, Type type) {
    create(TableShape.V2).addColumn(column, type);
    fork();
  }

  private static UpdateSchema alter(TestTable table) {
    return table.iceberg().updateSchema().allowIncompatibleChanges();
  }
}
