package org.apache.iceberg;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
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
  private final Map<Integer, String> specJson = new HashMap<>();

  public MoraineDeleteIndex(TableMetadata table, List<DeleteFile> deletes) {
    this.table = table;
    this.schemaJson = SchemaParser.toJson(table.schema());
    this.index =
        DeleteFileIndex.builderFor(deletes)
            .specsById(table.specsById())
            .schemasById(table.schemasById())
            .build();
  }

  /** The whole file with its deletes, and without its statistics. */
  public FileScanTask taskOf(DataFile file) {
    PartitionSpec spec = table.spec(file.specId());
    return new BaseFileScanTask(
        file.copyWithoutStats(),
        index.forDataFile(file),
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
