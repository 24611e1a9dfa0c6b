package io.moraine.format.scan;

import static java.util.Objects.requireNonNull;

import io.moraine.format.diff.Manifests;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Iceberg's planning of a scan, guarded where it would silently lose a file or a delete. */
final class ScanPlan {
  /** These come from the metadata file alone, so they can show a table whose files are damaged. */
  private static final Set<MetadataTableType> WITHOUT_MANIFESTS =
      Set.of(
          MetadataTableType.SNAPSHOTS,
          MetadataTableType.HISTORY,
          MetadataTableType.REFS,
          MetadataTableType.METADATA_LOG_ENTRIES);

  private final TableMetadata metadata;
  private final Table checked;
  private final Manifests manifests;

  private ScanPlan(Table table) {
    metadata = ((HasTableOperations) table).operations().current();
    checked =
        new BaseTable(
            new StaticTableOperations(metadata, new WholeFiles(table.io())),
            table.name(),
            report -> {});
    manifests = new Manifests(table.io(), metadata.specsById());
  }

  /** In no order. A metadata table is not pruned. */
  static List<FileScanTask> of(Table table, Expression filter) {
    if (table instanceof BaseMetadataTable about) {
      // Iceberg ends the name in the type, and tells it in no other way.
      return new ScanPlan(about.table())
          .ofMetadata(
              requireNonNull(MetadataTableType.from(about.name().replaceFirst("(?s).*[.#]", ""))));
    }
    return new ScanPlan(table).ofRows(Conditions.pruning(filter, table.schema(), Set.of()));
  }

  private List<FileScanTask> ofMetadata(MetadataTableType type) {
    if (!WITHOUT_MANIFESTS.contains(type)) {
      wholeManifestList();
    }
    return plan(
        MetadataTableUtils.createMetadataTableInstance(checked, type), Expressions.alwaysTrue());
  }

  private List<FileScanTask> ofRows(Expression pruning) {
    List<ManifestFile> listed = wholeManifestList();
    List<FileScanTask> tasks = plan(checked, pruning);
    Set<Integer> uuids = MoraineDeleteIndex.uuidFields(metadata);
    if (uuids.isEmpty() || tasks.isEmpty()) {
      return tasks;
    }
    List<DeleteFile> deletes = new ArrayList<>();
    for (ManifestFile manifest : listed) {
      if (manifest.content() == ManifestContent.DELETES) {
        manifests.forEachLiveFile(manifest, file -> deletes.add((DeleteFile) file));
      }
    }
    if (deletes.stream().anyMatch(file -> MoraineDeleteIndex.comparesAny(file, uuids))) {
      var index = new MoraineDeleteIndex(metadata, deletes);
      tasks.replaceAll(task -> index.taskOf(task.file()));
    }
    return tasks;
  }

  /** Refuses one that was cut off. No file states its length, so {@link WholeFiles} cannot. */
  private List<ManifestFile> wholeManifestList() {
    return manifests.of(metadata.currentSnapshot());
  }

  private static List<FileScanTask> plan(Table table, Expression pruning) {
    List<FileScanTask> tasks = new ArrayList<>();
    // With residuals Iceberg also prunes equality deletes, by columns that are not in their key.
    try (var planned =
        new Guarded<>(
            "the manifests of " + table.location(),
            () -> table.newScan().filter(pruning).ignoreResiduals().planFiles())) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new WarehouseException("read", table.location(), e);
    }
    return tasks;
  }
}
