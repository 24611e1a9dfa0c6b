package io.moraine.cli.history;

import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.client.api.Description;
import io.moraine.format.rowdiff.TableVersion;
import org.apache.iceberg.BaseTable;
import org.jspecify.annotations.Nullable;

/** A table under the name that it has at one commit. */
record TableState(String commit, String name) {
  static TableState of(Description table) {
    return new TableState(table.commit(), table.entry().name());
  }

  static @Nullable TableVersion load(@Nullable TableState state, IcebergSession session) {
    if (state == null) {
      return null;
    }
    var table = (BaseTable) session.read(state.commit, Identifiers.table(state.name));
    return new TableVersion(table.operations().current(), table.io());
  }
}
