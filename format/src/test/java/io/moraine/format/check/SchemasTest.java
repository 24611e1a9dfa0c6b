package io.moraine.format.check;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.check.Assertion.AcceptedValues;
import io.moraine.format.check.Assertion.Freshness;
import io.moraine.format.check.Assertion.NoBreakingChange;
import io.moraine.format.check.Assertion.NotNull;
import io.moraine.format.check.Assertion.Range;
import io.moraine.format.check.Assertion.References;
import io.moraine.format.check.Assertion.Unique;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** What is decided from schemas alone. */
class SchemasTest {
  private static final Type INT = Types.IntegerType.get();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", INT),
          optional(2, "amount", Types.DoubleType.get()),
          optional(3, "place", Types.StructType.of(optional(6, "zip", INT))),
          optional(4, "tags", Types.ListType.ofOptional(7, INT)),
          optional(5, "day", Types.DateType.get()));

  private final Checker checker = new Checker();

  @Test
  void anAssertionThatCannotApplySaysWhy() {
    Stream<Assertion> assertions =
        Stream.of(
            new NotNull(List.of("id", "amuont")),
            new NotNull(List.of("zip")),
            new NotNull(List.of("customer")),
            new NotNull(List.of("tags.element")),
            new NotNull(List.of()),
            new Unique(List.of("place")),
            new Range("id", "low", null),
            new Range("id", "2", "1"),
            new Range("amount", "NaN", null),
            new Range("day", null, "2026-02-30"),
            new Range("day", "", null),
            new AcceptedValues("id", List.of("1", "0.5")),
            new References(List.of("id"), List.of("a", "b")),
            new Freshness("id", Duration.ofDays(1)));

    assertThat(assertions.map(one -> TableChecks.problemWith(one, SCHEMA).orElse("fits")))
        .containsExactly(
            "There is no column amuont. Did you mean 'amount'?",
            "There is no column zip. Did you mean 'place.zip'?",
            "There is no column customer. The columns are id, amount, place, place.zip, tags,"
                + " tags.element, day.",
            "The column tags.element is inside a list or a map. Use an sql check.",
            "The check names no column",
            "The column place has the type struct, whose values cannot be compared. Name a field"
                + " of a struct with a dot, or use an sql check.",
            "A constant does not fit the int column id: 'low' is not a number",
            "The range of id is empty: min 2 is above max 1",
            "NaN cannot be a bound of amount",
            "A constant does not fit the date column day: '2026-02-30' is not a day of the"
                + " calendar",
            "A constant does not fit the date column day: it is blank",
            "A constant does not fit the int column id: '0.5' has more decimal places than int"
                + " holds",
            "1 column cannot refer to 2 columns",
            "Freshness needs a date or a timestamp, and id has the type int");
    assertThat(TableChecks.problemWith(new NotNull(List.of("tags", "place.zip")), SCHEMA))
        .isEmpty();
  }

  @Test
  void eachBreakingChangeIsListed() {
    assertThat(breaks(edit -> edit.deleteColumn("place"))).containsExactly("place dropped");
    assertThat(breaks(edit -> edit.renameColumn("place.zip", "code")))
        .containsExactly("place.zip renamed to code");
    assertThat(breaks(edit -> edit.updateColumn("tags.element", Types.LongType.get())))
        .containsExactly("tags.element changed from int to long");
    assertThat(breaks(edit -> edit.deleteColumn("id").addRequiredColumn("id", INT)))
        .containsExactly("id replaced by another column of that name");
    assertThat(breaks(edit -> edit.makeColumnOptional("id").requireColumn("amount")))
        .containsExactly("id made optional", "amount made required");
    assertThat(breaks(edit -> edit.addRequiredColumn("place", "floor", INT)))
        .containsExactly("place.floor added as required, without a default");
  }

  @Test
  void additionsThatNobodyMustFillBreakNothing() {
    assertThat(
            breaks(
                edit ->
                    edit.addColumn("box", Types.StructType.of(required(1, "size", INT)))
                        .addRequiredColumn("version", INT, Literal.of(1))
                        .updateColumnDoc("id", "The key")
                        .moveFirst("day")))
        .isEmpty();
    assertThat(checker.since(new NoBreakingChange(), new TestTable(SCHEMA), null).passed())
        .isTrue();
  }

  @Test
  void anotherTableUnderTheSameNameIsComparedByColumnNames() {
    TableMetadata before =
        new TestTable(new Schema(optional(1, "a", INT), optional(2, "b", INT))).now();
    var table = new TestTable(new Schema(optional(1, "b", INT), optional(2, "c", INT)));

    assertThat(checker.since(new NoBreakingChange(), table, before).message())
        .isEqualTo("The schema has 1 breaking change: a was dropped");
  }

  private List<String> breaks(UnaryOperator<UpdateSchema> edit) {
    var table = new TestTable(SCHEMA, "format-version", "3");
    TableMetadata before = table.now();
    edit.apply(table.table.updateSchema().allowIncompatibleChanges()).commit();
    Finding found = checker.since(new NoBreakingChange(), table, before);
    assertThat(found.count()).isEqualTo(found.samples().size());
    assertThat(found.passed()).isEqualTo(found.samples().isEmpty());
    return found.samples().stream()
        .map(row -> row.get(0).asText() + " " + row.get(1).asText())
        .toList();
  }
}
