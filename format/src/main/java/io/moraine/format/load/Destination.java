package io.moraine.format.load;

import io.moraine.format.ddl.NewColumns;
import io.moraine.format.ddl.TableDefinition;
import io.moraine.format.ddl.TableLayout;
import io.moraine.format.load.SchemaFit.Addition;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The table that a load is for, as it stood when the load began. It may not exist yet. */
final class Destination {
  private final Catalog catalog;
  private final TableIdentifier name;
  private final LoadRequest request;
  private final @Nullable Table start;

  Destination(Catalog catalog, TableIdentifier name, LoadRequest request) {
    this.catalog = catalog;
    this.name = name;
    this.request = request;
    start = current().orElse(null);
    if (start != null) {
      checkLayout(start);
    }
  }

  Optional<Table> start() {
    return Optional.ofNullable(start);
  }

  Optional<Table> current() {
    try {
      return Optional.of(catalog.loadTable(name));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  Schema schema() {
    return start == null ? new Schema() : start.schema();
  }

  /** A transaction whose table has the added columns. Nothing is committed. */
  Transaction begin(List<Addition> additions) {
    Transaction transaction = start == null ? create(additions) : evolve(start, additions);
    if (request.mode() == LoadRequest.Mode.OVERWRITE_PARTITIONS) {
      checkPartitions(transaction.table());
    }
    return transaction;
  }

  static Transaction evolve(Table table, List<Addition> additions) {
    Transaction transaction = table.newTransaction();
    if (!additions.isEmpty()) {
      UpdateSchema update = transaction.updateSchema();
      try {
        NewColumns columns = new NewColumns(table);
        additions.forEach(added -> columns.check(added.parent(), added.name(), added.type()));
        additions.forEach(
            added ->
                update.addColumn(
                    added.parent().isEmpty() ? null : added.parent(), added.name(), added.type()));
        update.commit();
      } catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
        throw new DataException("Cannot add the new columns: " + e.getMessage());
      }
    }
    return transaction;
  }

  private Transaction create(List<Addition> columns) {
    if (columns.isEmpty()) {
      throw new DataException("The files have no columns to make a table of");
    }
    AtomicInteger ids = new AtomicInteger();
    List<Types.NestedField> fields = new ArrayList<>();
    for (Addition column : columns) {
      fields.add(
          Types.NestedField.optional(
              ids.incrementAndGet(),
              column.name(),
              TypeUtil.assignFreshIds(column.type(), ids::incrementAndGet)));
    }
    try {
      TableDefinition table = TableDefinition.of(new Schema(fields), request.layout());
      return catalog
          .buildTable(name, table.schema())
          .withPartitionSpec(table.spec())
          .withSortOrder(table.sortOrder())
          .withProperties(table.properties())
          .createTransaction();
    } catch (IllegalArgumentException | ValidationException e) {
      throw new DataException("Cannot create the table: " + e.getMessage());
    }
  }

  /** A job gives the same flags on its first run and on later ones. */
  private void checkLayout(Table table) {
    TableLayout given = request.layout();
    Schema schema = table.schema();
    if (!given.partitionBy().isEmpty()
        && !termsOf(given.spec(schema)).equals(termsOf(table.spec()))) {
      throw differs("--partition-by");
    } else if (!given.sortBy().isEmpty() && !given.sortOrder(schema).sameOrder(table.sortOrder())) {
      throw differs("--sort-by");
    } else if (!given.key().isEmpty()
        && !given.schema(schema).identifierFieldIds().equals(schema.identifierFieldIds())) {
      throw differs("--key");
    }
    given
        .properties()
        .forEach(
            (key, value) -> {
              String own =
                  key.equals(TableProperties.FORMAT_VERSION)
                      ? String.valueOf(TableUtil.formatVersion(table))
                      : table.properties().get(key);
              if (!value.equals(own)) {
                throw differs("--property " + key);
              }
            });
  }

  private static List<String> termsOf(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(field -> field.transform() + " " + field.sourceId())
        .toList();
  }

  private static DataException differs(String flag) {
    return new DataException(
        "The table exists, and differs from what %s gives".formatted(flag),
        "Leave that out to load the table as it is, or change it with `moraine table alter`.");
  }

  /**
   * Iceberg replaces only the files of the current spec, so older ones would stay as duplicates.
   */
  private void checkPartitions(Table table) {
    if (table.spec().isUnpartitioned()) {
      throw new DataException(
          "The table has no partitions to overwrite", "--mode overwrite replaces all of its rows.");
    }
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot != null
        && snapshot.dataManifests(table.io()).stream()
            .anyMatch(
                manifest ->
                    manifest.partitionSpecId() != table.spec().specId()
                        && (manifest.hasAddedFiles() || manifest.hasExistingFiles()))) {
      throw new DataException(
          "The table has files of an earlier partitioning, whose rows an overwrite of partitions"
              + " would miss",
          "Rewrite those files first, or replace all rows with --mode overwrite.");
    }
  }
}
