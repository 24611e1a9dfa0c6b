package io.moraine.client.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A namespace, table or view of another catalog.
 *
 * @param kind {@code namespace}, {@code table} or {@code view}
 * @param name dotted
 * @param dropped whether to remove what has this name; a namespace goes only if it is empty
 * @param metadataLocation of a table or view, inside the server's allowed locations
 * @param properties of a namespace
 * @param folders where a table has files, besides the folders that its metadata names
 * @param lostSnapshots the ids of a table's snapshots to leave out
 */
public record ImportEntry(
    String kind,
    String name,
    @Nullable Boolean dropped,
    @Nullable String metadataLocation,
    @Nullable Map<String, String> properties,
    @Nullable List<String> folders,
    @Nullable List<String> lostSnapshots) {

  public static ImportEntry namespace(String name, Map<String, String> properties) {
    return new ImportEntry("namespace", name, null, null, properties, null, null);
  }

  public static ImportEntry table(String name, String metadataLocation) {
    return new ImportEntry("table", name, null, metadataLocation, null, null, null);
  }

  public static ImportEntry view(String name, String metadataLocation) {
    return new ImportEntry("view", name, null, metadataLocation, null, null, null);
  }

  public ImportEntry asDropped() {
    return new ImportEntry(kind, name, true, null, null, null, null);
  }

  /** With the folders that its check found, and without the snapshots that it found to be lost. */
  public ImportEntry withFindings(ImportCheck check) {
    return new ImportEntry(
        kind, name, dropped, metadataLocation, properties, check.folders(), check.lostSnapshots());
  }
}
