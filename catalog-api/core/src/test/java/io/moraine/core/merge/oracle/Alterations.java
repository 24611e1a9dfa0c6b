package io.moraine.core.merge.oracle;

import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.types.Types;

/** Random changes to one table's definition. */
final class Alterations {
  private static final List<String> TABLE_NAMES = List.of("t", "u", "v", "w");
  private static final List<String> COLUMN_NAMES = List.of("x", "y", "z", "zz");

  private final Edit edit;
  private final Dice dice;
  private final TestTable table;
  private final Definition definition;

  Alterations(Edit edit) {
    this.edit = edit;
    dice = edit.dice;
    table = edit.table;
    definition = edit.before.definition();
  }

  static void create(World world, Dice dice, String branch, TableShape shape) {
    freeName(world, branch, dice)
        .ifPresent(
            name -> {
              world.tell(branch, "create %s as %s".formatted(name, shape));
              UUID id =
                  UUID.fromString(
                      world.lake.create(world.ref(branch), name, shape).metadata().uuid());
              world.tables().add(id);
              new Edit(world, dice, branch, id).done(Kind.CREATE);
            });
  }

  private static Optional<String> freeName(World world, String branch, Dice dice) {
    List<String> free =
        TABLE_NAMES.stream().filter(name -> !world.lake.exists(world.ref(branch), name)).toList();
    return free.isEmpty() ? Optional.empty() : Optional.of(dice.early(free));
  }

  void rename() {
    freeName(edit.world, edit.branch, dice)
        .ifPresent(
            name -> {
              edit.tell("rename to %s", name);
              edit.world.lake.rename(edit.world.ref(edit.branch), edit.before.name(), name);
              edit.done(Kind.RENAME);
            });
  }

  void drop() {
    edit.tell("drop");
    edit.world.lake.drop(edit.world.ref(edit.branch), edit.before.name());
    edit.done(Kind.DROP);
  }

  void property() {
    String property = dice.oneOf(Definition.PROPERTIES);
    if (definition.has(property) && dice.chance(30)) {
      edit.tell("unset %s", property);
      table.iceberg().updateProperties().remove(property).commit();
      edit.done(Kind.PROPERTY);
    } else {
      set(property, "p" + dice.between(1, 3));
    }
  }

  void set(String property, String value) {
    edit.tell("set %s=%s", property, value);
    table.set(property, value);
    edit.done(Kind.PROPERTY);
  }

  void addColumn() {
    freeColumnName()
        .ifPresent(
            name -> {
              edit.tell("add column %s", name);
              table.addColumn(name, Types.IntegerType.get());
              edit.world.note(
                  "(id %d)".formatted(table.metadata().schema().findField(name).fieldId()));
              edit.done(Kind.ADD_COLUMN);
            });
  }

  void alterColumn() {
    if (definition.columns().isEmpty()) {
      addColumn();
      return;
    }
    String name = definition.get(dice.oneOf(definition.columns()));
    Optional<String> free = freeColumnName();
    boolean isSortedBy =
        edit.before.metadata().sortOrder().fields().stream()
            .anyMatch(
                field ->
                    name.equals(edit.before.metadata().schema().findColumnName(field.sourceId())));
    if (dice.chance(35) && !isSortedBy) {
      edit.tell("drop column %s", name);
      table.iceberg().updateSchema().deleteColumn(name).commit();
      edit.done(Kind.DROP_COLUMN);
    } else if (dice.chance(60) && free.isPresent()) {
      edit.tell("rename column %s to %s", name, free.get());
      table.iceberg().updateSchema().renameColumn(name, free.get()).commit();
      edit.done(Kind.ALTER_COLUMN);
    } else {
      edit.tell("widen column %s", name);
      table.iceberg().updateSchema().updateColumn(name, Types.LongType.get()).commit();
      edit.done(Kind.ALTER_COLUMN);
    }
  }

  private Optional<String> freeColumnName() {
    List<String> free =
        COLUMN_NAMES.stream()
            .filter(name -> edit.before.metadata().schema().findField(name) == null)
            .toList();
    return free.isEmpty() ? Optional.empty() : Optional.of(dice.oneOf(free));
  }

  void key() {
    if (Inspector.hasUniqueIds(edit.before.rows())) {
      List<String> key = definition.has(Definition.KEY) ? List.of() : List.of("id");
      edit.tell("set the key to %s", key);
      table.iceberg().updateSchema().setIdentifierFields(key).commit();
      edit.done(Kind.KEY);
    }
  }

  void spec() {
    Map.Entry<String, Term> field =
        dice.oneOf(
            List.of(
                Map.<String, Term>entry("identity(2)", Expressions.ref("part")),
                Map.<String, Term>entry("bucket[2](1)", Expressions.bucket("id", 2)),
                Map.<String, Term>entry("truncate[4](1)", Expressions.truncate("id", 4))));
    boolean isThere = definition.get(Definition.SPEC).contains(field.getKey());
    UpdatePartitionSpec update = table.iceberg().updateSpec();
    List<PartitionField> fields =
        (isThere ? update.removeField(field.getValue()) : update.addField(field.getValue()))
            .apply()
            .fields();
    // Iceberg gives a field that v1 had voided its old id again, and the catalog refuses that.
    if (fields.stream().map(PartitionField::fieldId).distinct().count() < fields.size()) {
      return;
    }
    edit.tell("%s partition field %s", isThere ? "remove" : "add", field.getKey());
    update.commit();
    edit.done(Kind.SPEC);
  }

  void order() {
    String column = dice.oneOf(edit.before.metadata().schema().columns()).name();
    edit.tell("sort by %s", column);
    table.iceberg().replaceSortOrder().asc(column).commit();
    edit.done(Kind.ORDER);
  }

  void upgrade() {
    if (edit.before.formatVersion() < 3) {
      int version = dice.between(edit.before.formatVersion() + 1, 3);
      edit.tell("upgrade to v%d", version);
      table.upgradeTo(version);
      edit.done(Kind.UPGRADE);
    }
  }
}
