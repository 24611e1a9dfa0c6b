package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.transfer.Inspection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Reads the metadata files that an import names. Each is the caller's to answer for. */
public final class ImportSource {
  private final Warehouse warehouse;
  private final MetadataFiles files;
  private final FileWorkers workers;
  private final Limits limits;

  /** A result for one item, or why there is none. */
  public record Reading<T>(@Nullable T value, @Nullable CatalogException problem) {}

  /**
   * What an item's files have shown.
   *
   * @param snapshotId a table's current one
   */
  public record Checked(@Nullable Long snapshotId, Inspection inspection) {}

  public ImportSource(
      Warehouse warehouse, MetadataFiles files, FileWorkers workers, Limits limits) {
    this.warehouse = warehouse;
    this.files = files;
    this.workers = workers;
    this.limits = limits;
  }

  /** Reads each table's manifests as well, to see that the catalog could work with it. */
  public List<Reading<Checked>> check(Access access, List<ImportItem> items) {
    FolderChoices.requireFreeChoice(access);
    limits.check(Limit.TRANSACTION_TABLES, items.size(), "The number of tables to check");
    return workers.map(items, item -> reading(item, () -> check(item)));
  }

  private Checked check(ImportItem item) {
    if (item.kind() != EntryKind.TABLE || item.isDropped()) {
      if (item.bringsMetadata()) {
        view(item);
      }
      return new Checked(null, new Inspection(List.of(), List.of()));
    }
    TableMetadata table = table(item).metadata();
    Inspection inspection =
        Inspection.of(
            table,
            warehouse.io(),
            (locations, action) ->
                workers.map(
                    locations,
                    location -> {
                      action.accept(location);
                      return location;
                    }));
    Snapshot current = table.currentSnapshot();
    return new Checked(current == null ? null : current.snapshotId(), inspection);
  }

  /** In the items' order. An item without metadata has neither a value nor a problem. */
  List<Reading<ImportProbe>> probe(List<ImportItem> items) {
    return workers.map(items, item -> reading(item, () -> probe(item)));
  }

  private @Nullable ImportProbe probe(ImportItem item) {
    if (!item.bringsMetadata()) {
      return null;
    }
    return item.kind() == EntryKind.TABLE
        ? ImportProbe.of(table(item).metadata())
        : ImportProbe.of(view(item).metadata());
  }

  boolean isInWarehouse(String location) {
    return warehouse.isInTableFolder(location);
  }

  MetadataFile<TableMetadata> table(ImportItem item) {
    return Relations.registering(item.metadataLocation(), files::readTable);
  }

  MetadataFile<ViewMetadata> view(ImportItem item) {
    return Relations.registering(item.metadataLocation(), files::readView);
  }

  private <T> Reading<T> reading(ImportItem item, Supplier<@Nullable T> reader) {
    try {
      if (!item.isDropped()) {
        checkName(item);
      }
      return new Reading<>(reader.get(), null);
    } catch (RuntimeException e) {
      boolean isRefused =
          e instanceof LocationRefusedException || e.getCause() instanceof LocationRefusedException;
      CatalogException problem =
          isRefused
              ? CatalogException.because(ErrorCode.LOCATION_REFUSED, e)
                  .withHint(
                      "Start the server with --allow-location for the source's folders, on local"
                          + " disk or S3.")
              : CatalogException.from(e);
      if (problem.code() == ErrorCode.INTERNAL) {
        throw problem;
      }
      return new Reading<>(null, problem);
    }
  }

  private void checkName(ImportItem item) {
    if (item.kind() != EntryKind.NAMESPACE && item.name().parent().isTop()) {
      throw CatalogException.invalid("It is in no namespace")
          .withHint("Give such tables one with --default-namespace.");
    }
    item.name().checkNew(item.kind(), limits);
  }
}
