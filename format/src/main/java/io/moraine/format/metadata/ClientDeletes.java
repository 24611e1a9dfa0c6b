package io.moraine.format.metadata;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Whether clients may delete files. An engine sees one branch, and what looks unused there may be
 * live on another, so tables tell engines to delete nothing.
 */
public enum ClientDeletes {
  REFUSED,
  ALLOWED;

  private static final String GC = TableProperties.GC_ENABLED;
  private static final String DELETE_METADATA =
      TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED;

  /** Refuses a request to turn clean-up on. */
  void checkRequested(Map<String, String> properties) {
    if (this == REFUSED && Boolean.parseBoolean(properties.get(GC))) {
      throw new InvalidMetadataException(
          "gc.enabled=true is refused: branches share files, and an engine that cleans up sees only"
              + " one branch, so it would delete files that others still need");
    }
  }

  /** The metadata with safe properties; the same object if it has them. */
  public TableMetadata enforce(TableMetadata table) {
    Map<String, String> corrections = corrections(table.properties());
    return corrections.isEmpty()
        ? table
        : TableMetadata.buildFrom(table).setProperties(corrections).build();
  }

  private Map<String, String> corrections(Map<String, String> properties) {
    Map<String, String> corrections = new HashMap<>();
    if (this == REFUSED ? !"false".equals(properties.get(GC)) : !properties.containsKey(GC)) {
      corrections.put(GC, "false");
    }
    // Corrected and not refused, since an engine may ask for it without its user knowing.
    if (this == REFUSED && !properties.getOrDefault(DELETE_METADATA, "false").equals("false")) {
      corrections.put(DELETE_METADATA, "false");
    }
    return corrections;
  }
}
