package io.moraine.core.table;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One thing that an import brings, or with {@code isDropped} removes.
 *
 * @param metadataLocation of a table or view
 * @param properties of a namespace
 * @param folders where a table has files, besides the folders that its metadata names
 * @param lostSnapshots the snapshots of a table to leave out
 */
public record ImportItem(
    EntryKind kind,
    Name name,
    boolean isDropped,
    String metadataLocation,
    Map<String, String> properties,
    List<String> folders,
    Set<Long> lostSnapshots) {

  public static ImportItem of(EntryKind kind, Name name, String metadataLocation) {
    return new ImportItem(kind, name, false, metadataLocation, Map.of(), List.of(), Set.of());
  }

  boolean bringsMetadata() {
    return kind != EntryKind.NAMESPACE && !isDropped;
  }
}
