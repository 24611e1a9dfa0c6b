package io.moraine.core.entry;

import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.Totals;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** What an entry holds. */
public sealed interface Content {
  Content DROPPED = new Dropped();

  /** Nothing any more. The entry stays, so that a merge can tell a drop from never having been. */
  record Dropped() implements Content {}

  /** A namespace's properties. */
  record Properties(Map<String, String> values) implements Content {
    public Properties {
      values = Map.copyOf(values);
    }
  }

  /** A table's or view's metadata file, and what listings and merges need without opening it. */
  record Metadata(String location, @Nullable Long snapshotId, Totals totals) implements Content {
    public static Metadata ofTable(MetadataFile<TableMetadata> file) {
      Snapshot current = file.metadata().currentSnapshot();
      return new Metadata(
          file.location(),
          current == null ? null : current.snapshotId(),
          Totals.of(file.metadata()));
    }

    public static Metadata ofView(MetadataFile<ViewMetadata> file) {
      return new Metadata(file.location(), null, Totals.UNKNOWN);
    }
  }
}
