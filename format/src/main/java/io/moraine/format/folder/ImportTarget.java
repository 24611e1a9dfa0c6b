package io.moraine.format.folder;

import io.moraine.format.ddl.DraftTable;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.TableFolders;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** The table that an import is for, as it stands. A new one is staged, and has no columns yet. */
record ImportTarget(
    TableIdentifier name, TableOperations operations, TableMetadata start, boolean isNew) {

  private static final Pattern IN_A_CATALOG = Pattern.compile("/moraine-[0-9a-f]{8}(/|$)");

  static ImportTarget open(Catalog catalog, TableIdentifier name) {
    try {
      TableOperations operations = ((HasTableOperations) catalog.loadTable(name)).operations();
      return new ImportTarget(name, operations, operations.current(), false);
    } catch (NoSuchTableException e) {
      var staged = (BaseTransaction) catalog.buildTable(name, new Schema()).createTransaction();
      return new ImportTarget(name, staged.underlyingOps(), staged.currentMetadata(), true);
    }
  }

  /** Refuses a table that did not come from this source. */
  Ledger ledgerFor(SourceTable source) {
    Ledger fresh = Ledger.empty(source);
    if (IN_A_CATALOG.matcher(fresh.folder()).find()
        || Locations.isWithin(start.location(), fresh.folder())) {
      throw new DataException(
          fresh.folder() + " overlaps the catalog's own folder, where it writes and deletes files",
          "Import from a folder apart from the warehouse.");
    } else if (isNew) {
      return fresh;
    }
    String location = start.properties().get(TableFolders.IMPORT_LEDGER);
    if (location == null) {
      throw new DataException(
          "The table %s exists, and was not imported from a folder".formatted(name),
          "Choose another name.");
    }
    Ledger ledger = Ledger.read(operations.io(), location);
    if (!ledger.folder().equals(fresh.folder()) || !ledger.format().equals(fresh.format())) {
      throw new DataException(
          "The table %s has another source: %s %s"
              .formatted(name, ledger.format(), ledger.folder()),
          "Choose another name.");
    } else if (!Objects.equals(ledger.tableId(), fresh.tableId())) {
      throw new DataException(
          "The source was deleted and made again since it was imported", FolderImport.START_OVER);
    } else if ((source.log() != null || !source.files().isEmpty())
        && !HiveFolder.folded(ledger.partitionColumns())
            .equals(HiveFolder.folded(fresh.partitionColumns()))) {
      throw new DataException(
          "The source was partitioned by %s, and is now by %s"
              .formatted(
                  HiveFolder.listed(ledger.partitionColumns()),
                  HiveFolder.listed(fresh.partitionColumns())),
          FolderImport.START_OVER);
    }
    return ledger;
  }

  /** A copy in memory, whose files go to the table's folder even if that is only staged. */
  DraftTable draft(TableMetadata metadata) {
    return new DraftTable(operations.temp(start), metadata);
  }

  /** Lands only if the table's rows and columns are still those of {@link #start}. */
  void commit(TableMetadata updated) {
    operations.commit(isNew ? null : start, updated);
  }
}
