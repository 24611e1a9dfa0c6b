package io.moraine.core.table;

import io.moraine.format.metadata.ImportMark;
import io.moraine.format.metadata.TableEditor;
import io.moraine.format.transfer.Fingerprint;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The little of a metadata file that decides what an import does, so that planning for thousands of
 * tables holds none of their metadata.
 *
 * @param id null if the file has none that an entry could take
 */
record ImportProbe(@Nullable UUID id, String state, @Nullable ImportMark mark) {
  static ImportProbe of(TableMetadata table) {
    return of(table.uuid(), Fingerprint.of(table), table.properties());
  }

  static ImportProbe of(ViewMetadata view) {
    return of(view.uuid(), Fingerprint.of(view), view.properties());
  }

  private static ImportProbe of(@Nullable String id, String state, Map<String, String> properties) {
    return new ImportProbe(
        TableEditor.parseId(id).orElse(null), state, ImportMark.of(properties).orElse(null));
  }

  /** Whether nothing has changed it since it was imported. */
  boolean isAsImported() {
    return mark != null && mark.state().equals(state);
  }
}
