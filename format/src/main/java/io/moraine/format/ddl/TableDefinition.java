package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.TableFolders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** All that a new, empty table is created from. The factories throw {@link DataException}. */
public record TableDefinition(
    Schema schema, PartitionSpec spec, SortOrder sortOrder, Map<String, String> properties) {

  /** Each text holds one column, or several with commas between them. */
  public static TableDefinition of(List<String> columnTexts, TableLayout layout) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (String text : columnTexts) {
      var syntax = new Syntax(text, ColumnText.HINT);
      var types = new TypeText(syntax);
      do {
        fields.add(topLevel(ColumnText.read(syntax, types), fields));
      } while (syntax.take(","));
      syntax.expectEnd();
    }
    var ids = new AtomicInteger();
    Type struct = TypeUtil.assignFreshIds(Types.StructType.of(fields), ids::incrementAndGet);
    return of(new Schema(struct.asStructType().fields()), layout);
  }

  public static TableDefinition of(Schema columns, TableLayout layout) {
    Schema schema = layout.schema(columns);
    return checked(schema, layout.spec(schema), layout.sortOrder(schema), layout.properties());
  }

  /** As another table, but for what the layout gives and for where that table keeps its files. */
  public static TableDefinition like(TableMetadata model, TableLayout layout) {
    Schema schema = model.schema();
    if (!layout.key().isEmpty()) {
      schema = layout.schema(new Schema(schema.columns()));
    }
    Map<String, String> properties = new HashMap<>(model.properties());
    properties.keySet().removeAll(TableFolders.PATH_PROPERTIES);
    // The new table's fields get new ids, and it has no files that lack them.
    properties.remove(TableProperties.DEFAULT_NAME_MAPPING);
    properties.remove(TableFolders.IMPORT_LEDGER);
    properties.put(TableProperties.FORMAT_VERSION, String.valueOf(model.formatVersion()));
    properties.putAll(layout.properties());
    List<Term> inherited =
        model.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(field -> Term.of(model.schema(), field))
            .toList();
    return checked(
        schema,
        layout.partitionBy().isEmpty() ? TableLayout.spec(schema, inherited) : layout.spec(schema),
        layout.sortBy().isEmpty() ? model.sortOrder() : layout.sortOrder(schema),
        properties);
  }

  private static Types.NestedField topLevel(ColumnText column, List<Types.NestedField> earlier) {
    String name = String.join(".", column.path());
    if (column.path().size() > 1) {
      throw new DataException(
          "The column " + name + " has a dot in its name",
          "Nest fields as in 'address struct<city: string>', or put the name in double quotes.");
    }
    if (earlier.stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
      throw new DataException(
          "Two columns are named " + name, "Names must differ by more than letter case.");
    }
    return column.field();
  }

  private static TableDefinition checked(
      Schema schema, PartitionSpec spec, SortOrder order, Map<String, String> properties) {
    properties.forEach((key, value) -> PropertyRules.check(schema, key, value));
    Columns.requireSupport(schema, PropertyRules.formatVersion(properties));
    return new TableDefinition(schema, spec, order, properties);
  }
}
