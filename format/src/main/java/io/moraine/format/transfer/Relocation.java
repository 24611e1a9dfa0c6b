package io.moraine.format.transfer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.ddl.TableClone;
import io.moraine.format.merge.Arrival;
import io.moraine.format.metadata.ImportMark;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.metadata.MetadataJson;
import io.moraine.format.storage.TableFolders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table or view a new folder for all that is written from now on. It keeps every snapshot,
 * and goes on reading the files where they are.
 */
public final class Relocation {
  private static final List<String> CATALOG_PREFIXES =
      List.of(TableFolders.INHERITED_PREFIX, "nessie.commit.", "nessie.catalog.");
  private static final Set<String> CATALOG_KEYS =
      Set.of(
          ImportMark.PROPERTY,
          TableProperties.GC_ENABLED,
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "nessie.gc.no-warning");

  private Relocation() {}

  /** Where an import puts a table or view, and where it found it. */
  public record Placement(UUID id, String location, String source, String sourceName) {}

  /** Whether a property is a catalog's bookkeeping, and says nothing of the table itself. */
  static boolean isOfTheCatalog(String key) {
    return CATALOG_KEYS.contains(key)
        || TableFolders.PATH_PROPERTIES.contains(key)
        || CATALOG_PREFIXES.stream().anyMatch(key::startsWith);
  }

  /**
   * A table as an import stores it.
   *
   * @param folders where it has files, besides the folders that its metadata names
   * @param lostSnapshots those to leave out, with the table's own refs to them
   * @param replaced the version that it takes the place of, whose counters it must not fall below
   */
  public static TableMetadata imported(
      TableMetadata source,
      Placement place,
      List<String> folders,
      Set<Long> lostSnapshots,
      @Nullable TableMetadata replaced) {
    TableMetadata whole = without(source, lostSnapshots);
    List<String> inherited = new ArrayList<>(folders);
    inherited.addAll(TableFolders.of(source).inherited());
    ObjectNode json = MetadataJson.toTree(TableClone.of(whole, place.id(), place.location()));
    if (replaced != null) {
      Arrival.raiseCounters(json, replaced);
      // A merge would take the folders from a target that still has snapshots in them.
      inherited.addAll(TableFolders.of(replaced).inherited());
    }
    ObjectNode properties = json.withObjectProperty("properties");
    properties.remove(nessieKeys(source.properties()));
    TableFolders.of(TableMetadataParser.fromJson(json))
        .inheriting(inherited)
        .forEach(properties::put);
    long untilMillis =
        whole.snapshotLog().stream().mapToLong(HistoryEntry::timestampMillis).max().orElse(0);
    var mark =
        new ImportMark(
            place.source(),
            place.sourceName(),
            Fingerprint.of(source),
            Fingerprint.of(TableMetadataParser.fromJson(json)),
            untilMillis);
    properties.put(ImportMark.PROPERTY, mark.toJson());
    return TableMetadataParser.fromJson(json);
  }

  public static ViewMetadata imported(ViewMetadata source, Placement place) {
    ObjectNode json = JsonUtil.parse(ViewMetadataParser.toJson(source), ObjectNode.class::cast);
    json.put("view-uuid", place.id().toString()).put("location", place.location());
    String state = Fingerprint.of(source);
    json.withObjectProperty("properties")
        .remove(nessieKeys(source.properties()))
        .remove(TableFolders.PATH_PROPERTIES)
        .put(
            ImportMark.PROPERTY,
            new ImportMark(place.source(), place.sourceName(), state, state, 0).toJson());
    return ViewMetadataParser.fromJson(json);
  }

  /**
   * A table as another catalog gets it. Its clean-up stays off, as it shares files with this one.
   */
  public static TableMetadata exported(TableMetadata table, String location) {
    ObjectNode json =
        MetadataJson.toTree(TableClone.of(table, UUID.fromString(table.uuid()), location));
    json.withObjectProperty("properties").remove(ImportMark.PROPERTY);
    return TableMetadataParser.fromJson(json);
  }

  /** The properties that belong to a view itself. */
  public static Map<String, String> ownProperties(Map<String, String> properties) {
    Map<String, String> own = new HashMap<>(properties);
    own.keySet().removeIf(Relocation::isOfTheCatalog);
    return own;
  }

  private static List<String> nessieKeys(Map<String, String> properties) {
    return properties.keySet().stream()
        .filter(key -> key.startsWith("nessie.") && isOfTheCatalog(key))
        .toList();
  }

  private static TableMetadata without(TableMetadata table, Set<Long> snapshots) {
    Set<Long> present = new HashSet<>(snapshots);
    present.removeIf(id -> table.snapshot(id) == null);
    if (table.currentSnapshot() != null && present.contains(table.currentSnapshot().snapshotId())) {
      throw new InvalidMetadataException("A table's current snapshot cannot be left out");
    }
    return present.isEmpty()
        ? table
        : TableMetadata.buildFrom(table).removeSnapshots(present).build();
  }
}
