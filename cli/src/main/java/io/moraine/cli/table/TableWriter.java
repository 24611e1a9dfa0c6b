package io.moraine.cli.table;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Output;
import io.moraine.format.ddl.Alteration;
import io.moraine.format.ddl.TableDefinition;
import io.moraine.format.ddl.TableEdit;
import io.moraine.format.ddl.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.rest.RESTCatalog;

/** Carries out the table commands through the Iceberg catalog. */
final class TableWriter {
  /** An attempt fails only because another writer changed the table meanwhile. */
  private static final int MAX_ATTEMPTS = 10;

  private final IcebergSession session;
  private final RESTCatalog catalog;
  private final TableIdentifier name;
  private final String branch;

  private TableWriter(
      IcebergSession session, RESTCatalog catalog, TableIdentifier name, String branch) {
    this.session = session;
    this.catalog = catalog;
    this.name = name;
    this.branch = branch;
  }

  static void create(Context context, CreateCommand command) {
    TableLayout layout = command.layout.layout();
    write(
        context,
        new StorageOptions(),
        command.table,
        command.message,
        writer -> writer.create(command, layout));
  }

  static void alter(Context context, AlterCommand command, List<TableEdit> edits) {
    write(
        context,
        command.storage,
        command.table,
        command.message,
        writer -> writer.alter(edits, context.output()));
  }

  static void rename(Context context, RenameCommand command) {
    TableIdentifier newName = Identifiers.table(command.name);
    write(
        context,
        new StorageOptions(),
        command.table,
        command.message,
        writer -> writer.rename(newName));
  }

  static void drop(Context context, DropCommand command) {
    write(
        context,
        new StorageOptions(),
        command.table,
        command.message,
        writer -> writer.drop(command));
  }

  /** The work returns whether it asked for a change. */
  private static void write(
      Context context,
      StorageOptions storage,
      String table,
      MessageOption message,
      Predicate<TableWriter> work) {
    TableIdentifier name = Identifiers.table(table);
    if (name.name().contains("@")) {
      throw Failure.usage(
          "Cannot change " + table + ": a name with @ only reads another revision",
          "Choose the branch with --ref.");
    }
    IcebergSession.run(
        context,
        storage,
        session -> {
          RESTCatalog catalog = session.writer(message.text());
          var writer = new TableWriter(session, catalog, name, context.currentRef().name());
          CommitReport.writeAndPrint(context, Identifiers.text(name), () -> work.test(writer));
        });
  }

  private boolean create(CreateCommand command, TableLayout layout) {
    TableDefinition table =
        command.like == null
            ? TableDefinition.of(command.columns, layout)
            : TableDefinition.like(metadataOf(command.like), layout);
    try {
      catalog
          .buildTable(name, table.schema())
          .withPartitionSpec(table.spec())
          .withSortOrder(table.sortOrder())
          .withProperties(table.properties())
          .withLocation(command.location)
          .create();
      return true;
    } catch (AlreadyExistsException e) {
      if (command.ifNotExists && catalog.tableExists(name)) {
        return false;
      }
      throw e;
    }
  }

  private TableMetadata metadataOf(String table) {
    return ((HasTableOperations) session.read(branch, Identifiers.table(table)))
        .operations()
        .current();
  }

  private boolean alter(List<TableEdit> edits, Output output) {
    Table table = load();
    for (int attempt = 1; ; attempt++) {
      Alteration alteration = Alteration.of(table, edits);
      boolean isKeyUnchecked = alteration.leavesKeyUnchecked();
      Optional<TableCommit> commit = alteration.commit(name);
      try {
        commit.ifPresent(catalog::commitTransaction);
      } catch (CommitFailedException e) {
        Table now = load();
        if (attempt == MAX_ATTEMPTS || !alteration.canBeRepeatedOn(now)) {
          throw e;
        }
        table = now;
        continue;
      }
      if (isKeyUnchecked) {
        output.warning("The table's rows were not checked for duplicates of the new key");
      }
      return commit.isPresent();
    }
  }

  private Table load() {
    try {
      return catalog.loadTable(name);
    } catch (NoSuchTableException e) {
      throw session.whyMissing(branch, name);
    }
  }

  private boolean rename(TableIdentifier newName) {
    try {
      catalog.renameTable(name, newName);
    } catch (NoSuchTableException noTable) {
      try {
        catalog.renameView(name, newName);
      } catch (NoSuchViewException noView) {
        throw session.whyMissing(branch, name);
      }
    }
    return true;
  }

  private boolean drop(DropCommand command) {
    boolean dropped = catalog.dropTable(name, /* purge= */ false) || catalog.dropView(name);
    if (!dropped && !command.ifExists) {
      throw session.whyMissing(branch, name);
    }
    return dropped;
  }
}
