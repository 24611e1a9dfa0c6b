package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.ImmutableTableCommit;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;

/** Edits of a table's definition, applied in order, as one commit. It writes nothing itself. */
public final class Alteration {
  private final TableMetadata base;
  private final DraftTable draft;
  private final ExistingRows rows;
  private final ColumnEdits columns;
  private final Map<TableEdit.Kind, List<String>> lists = new EnumMap<>(TableEdit.Kind.class);

  private Alteration(TableOperations stored) {
    base = stored.current();
    draft = new DraftTable(stored, base);
    rows = new ExistingRows(base, stored.io());
    columns = new ColumnEdits(draft, rows);
  }

  /** Throws {@link DataException} for an edit that is unclear or could make a row wrong. */
  public static Alteration of(Table table, List<TableEdit> edits) {
    var alteration = new Alteration(((HasTableOperations) table).operations());
    for (TableEdit edit : edits) {
      try {
        alteration.apply(edit.kind(), edit.text());
      } catch (IllegalArgumentException | ValidationException e) {
        throw new DataException("Iceberg refuses '%s': %s".formatted(edit.text(), e.getMessage()));
      }
    }
    return alteration;
  }

  /** Whether the table has rows that were written without its new key in mind. */
  public boolean leavesKeyUnchecked() {
    Set<Integer> before = base.schema().identifierFieldIds();
    Set<Integer> after = draft.schema().identifierFieldIds();
    return !after.isEmpty() && (before.isEmpty() || !after.containsAll(before)) && rows.any();
  }

  /**
   * The commit, or none if the edits change nothing. It fails if the table's definition has changed
   * since it was loaded, or its files have where an edit depended on them.
   */
  public Optional<TableCommit> commit(TableIdentifier name) {
    List<MetadataUpdate> updates = withoutIntermediateSteps().changes();
    if (updates.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        ImmutableTableCommit.builder()
            .identifier(name)
            .addAllRequirements(UpdateRequirements.forUpdateTable(base, updates))
            .addRequirements(
                new UpdateRequirement.AssertCurrentSchemaID(base.currentSchemaId()),
                new UpdateRequirement.AssertDefaultSpecID(base.defaultSpecId()),
                new UpdateRequirement.AssertDefaultSortOrderID(base.defaultSortOrderId()))
            .addAllRequirements(rows.requirements())
            .updates(updates)
            .build());
  }

  /** Whether the edits mean the same on a later state of the table: only its rows have changed. */
  public boolean canBeRepeatedOn(Table later) {
    return later.uuid().toString().equals(base.uuid())
        && later.schema().schemaId() == base.currentSchemaId()
        && later.spec().specId() == base.defaultSpecId()
        && later.sortOrder().orderId() == base.defaultSortOrderId();
  }

  private TableMetadata withoutIntermediateSteps() {
    TableMetadata last = draft.current();
    TableMetadata.Builder table =
        TableMetadata.buildFrom(base).upgradeFormatVersion(last.formatVersion());
    if (!last.schema().sameSchema(base.schema())) {
      table.setCurrentSchema(last.schema(), last.lastColumnId());
    }
    if (last.defaultSpecId() != base.defaultSpecId()) {
      table.setDefaultPartitionSpec(last.spec());
    }
    if (last.defaultSortOrderId() != base.defaultSortOrderId()) {
      table.setDefaultSortOrder(last.sortOrder());
    }
    Map<String, String> set = new HashMap<>(last.properties());
    set.entrySet().removeAll(base.properties().entrySet());
    Set<String> unset = new HashSet<>(base.properties().keySet());
    unset.removeAll(last.properties().keySet());
    return table.setProperties(set).removeProperties(unset).build();
  }

  private void apply(TableEdit.Kind kind, String text) {
    TableMetadata table = draft.current();
    switch (kind) {
      case ADD -> columns.add(text);
      case DROP -> columns.drop(text);
      case RENAME -> assign(text, "COLUMN=NAME", columns::rename);
      case MOVE -> columns.move(text);
      case WIDEN -> assign(text, "COLUMN=TYPE", columns::widen);
      case OPTIONAL -> columns.makeOptional(text);
      case REQUIRED -> columns.makeRequired(text);
      case COMMENT -> assign(text, "COLUMN=TEXT", columns::comment);
      case DEFAULT -> assign(text, "COLUMN=VALUE", columns::setDefault);
      case DROP_DEFAULT -> columns.setDefault(text, null);
      case PARTITION_BY -> {
        List<Term> terms = TableLayout.partitionTerms(table.schema(), extended(kind, text));
        draft.commit(table, table.updatePartitionSpec(SpecEvolution.of(table, terms)));
      }
      case SORT_BY -> {
        SortOrder order = TableLayout.sortOrder(table.schema(), extended(kind, text));
        draft.commit(table, table.replaceSortOrder(order));
      }
      case KEY -> columns.setKey(TableLayout.keyFields(table.schema(), extended(kind, text)));
      case SET -> assign(text, "KEY=VALUE", this::set);
      case UNSET -> unset(text.strip());
    }
  }

  private List<String> extended(TableEdit.Kind kind, String text) {
    List<String> values = lists.computeIfAbsent(kind, key -> new ArrayList<>());
    values.add(text);
    return values;
  }

  private void set(String key, String value) {
    PropertyRules.check(draft.schema(), key, value);
    int version = draft.current().formatVersion();
    if (key.equals(TableProperties.FORMAT_VERSION) && Integer.parseInt(value) < version) {
      throw new DataException(
          "The table has format version " + version + ", and Iceberg has no way back");
    }
    draft.table().updateProperties().set(key, value).commit();
  }

  private void unset(String key) {
    if (!draft.current().properties().containsKey(key)) {
      throw new DataException(
          "There is no property " + key,
          "The properties are "
              + String.join(", ", new TreeSet<>(draft.current().properties().keySet()))
              + ".");
    }
    if (key.equals(TableProperties.DEFAULT_NAME_MAPPING) && rows.any()) {
      throw new DataException(
          "Cannot unset " + key + ": files without field ids could no longer be read");
    }
    draft.table().updateProperties().remove(key).commit();
  }

  private static void assign(String text, String form, BiConsumer<String, String> edit) {
    int equals = Syntax.indexOutsideQuotes(text, '=');
    if (equals < 0 || text.substring(0, equals).isBlank()) {
      throw new DataException("Cannot read '" + text + "'", "Give " + form + ".");
    }
    edit.accept(text.substring(0, equals).strip(), text.substring(equals + 1));
  }
}
