package org.apache.iceberg;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.NullMarked;

/**
 * Iceberg's rules for which delete files apply to a data file. Its public scans apply them only to
 * all manifests of a snapshot, and a row diff reads few of those.
 */
@NullMarked
public final class MoraineDeleteIndex {
  private final TableMetadata table;
  private final DeleteFileIndex index;
  private final String schemaJson;
  private final Map<Integer, String> specJson = new ConcurrentHashMap<>();

  public MoraineDeleteIndex(TableMetadata table, List<DeleteFile> deletes) {
    this.table = table;
    this.schemaJson = SchemaParser.toJson(table.schema());
    // Iceberg would compare the bounds of UUIDs as signed numbers, and so drop deletes that apply.
    Set<Integer> uuids = uuidFields(table);
    this.index =
        DeleteFileIndex.builderFor(
                deletes.stream()
                    .map(file -> comparesAny(file, uuids) ? file.copyWithoutStats() : file)
                    .toList())
            .specsById(table.specsById())
            .schemasById(table.schemasById())
            .build();
  }

  /** A copy with only the statistics that tell which files it reaches. */
  public static DeleteFile slim(DeleteFile file) {
    return file.copyWithStats(
        file.content() == FileContent.EQUALITY_DELETES
            ? Set.copyOf(file.equalityFieldIds())
            : Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId()));
  }

  /** Of all schemas that the table has had. */
  public static Set<Integer> uuidFields(TableMetadata table) {
    return table.schemas().stream()
        .flatMap(schema -> TypeUtil.indexById(schema.asStruct()).values().stream())
        .filter(field -> field.type().typeId() == Type.TypeID.UUID)
        .map(Types.NestedField::fieldId)
        .collect(Collectors.toSet());
  }

  /** Whether it is an equality delete with one of these fields in its key. */
  public static boolean comparesAny(DeleteFile file, Set<Integer> fieldIds) {
    return file.content() == FileContent.EQUALITY_DELETES
        && file.equalityFieldIds().stream().anyMatch(fieldIds::contains);
  }

  /** The delete files that may apply to a live data file. */
  public List<DeleteFile> deletesOf(DataFile file) {
    return List.of(index.forDataFile(file));
  }

  /** The whole file with its deletes, and without its statistics. */
  public FileScanTask taskOf(DataFile file) {
    return taskOf(file, deletesOf(file));
  }

  /** The whole file with these deletes. */
  public FileScanTask taskOf(DataFile file, List<DeleteFile> deletes) {
    PartitionSpec spec = table.spec(file.specId());
    return new BaseFileScanTask(
        file.copyWithoutStats(),
        deletes.toArray(DeleteFile[]::new),
        schemaJson,
        specJson.computeIfAbsent(spec.specId(), id -> PartitionSpecParser.toJson(spec)),
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())) {
      // Its JSON does not parse once a source column is dropped.
      @Override
      public PartitionSpec spec() {
        return spec;
      }
    };
  }
}
