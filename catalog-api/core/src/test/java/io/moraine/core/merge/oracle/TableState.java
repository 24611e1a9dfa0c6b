package io.moraine.core.merge.oracle;

import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * One table at one commit.
 *
 * @param metadata what the catalog served; null if the table is not there
 */
record TableState(Ledger ledger, Definition definition, TableMetadata metadata) {
  static final TableState NONE = new TableState(Ledger.EMPTY, Definition.NONE, null);

  boolean isLive() {
    return metadata != null;
  }

  String name() {
    return definition.get(Definition.NAME);
  }

  int formatVersion() {
    return isLive() ? metadata.formatVersion() : 0;
  }

  Snapshot snapshot() {
    return isLive() ? metadata.currentSnapshot() : null;
  }

  List<Fact> rows() {
    return isLive() ? ledger.rows() : List.of();
  }
}
