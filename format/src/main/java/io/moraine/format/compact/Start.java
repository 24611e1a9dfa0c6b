package io.moraine.format.compact;

import io.moraine.format.rows.DataException;
import io.moraine.format.upkeep.JobMonitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The table as a compaction found it.
 *
 * @param manifests those of the current snapshot
 */
record Start(TableMetadata table, FileIO io, List<ManifestFile> manifests, DeleteFiles deletes) {

  static Start of(TableMetadata table, FileIO io, Entries entries, JobMonitor monitor) {
    List<ManifestFile> manifests = entries.manifestsOf(table);
    List<DeleteFile> deletes = new ArrayList<>();
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == ManifestContent.DELETES) {
        monitor.advance(Compaction.PLANNING, 0, JobMonitor.UNKNOWN);
        entries.forEach(
            manifest,
            table,
            entry -> deletes.add(MoraineDeleteIndex.slim((DeleteFile) entry.file())));
      }
    }
    return new Start(table, io, manifests, new DeleteFiles(table, io, deletes));
  }

  /** New files get this number: the deletes so far are folded in, and all later ones reach them. */
  long sequenceNumber() {
    return table.currentSnapshot() == null ? 0 : table.currentSnapshot().sequenceNumber();
  }

  /** Whether a spec's partition values survive being read and written again. */
  static boolean isWritable(PartitionSpec spec) {
    return spec.fields().stream()
        .allMatch(
            field ->
                field.transform().isVoid()
                    || (!(field.transform() instanceof UnknownTransform)
                        && spec.schema().findField(field.sourceId()) != null));
  }

  long bytesProperty(String name, long byDefault) {
    String text = table.property(name, Long.toString(byDefault));
    if (!text.matches("[1-9]\\d{0,15}")) {
      throw new DataException(
          "The table's property %s is %s, and not a number of bytes".formatted(name, text));
    }
    return Long.parseLong(text);
  }

  /** Why files that were written for this state would not be right in a later one, if so. */
  Optional<String> misfitIn(TableMetadata later) {
    if (!later.uuid().equals(table.uuid())) {
      return Optional.of("another table took its place");
    } else if (later.formatVersion() != table.formatVersion()) {
      return Optional.of("its format version changed");
    } else if (later.lastSequenceNumber() < sequenceNumber()) {
      return Optional.of("it was reset to an earlier state");
    } else if (!Objects.equals(mappingOf(later), mappingOf(table))) {
      return Optional.of("its name mapping changed");
    } else if (!table.specs().stream().allMatch(spec -> isKeptIn(later, spec))
        || !table.sortOrders().stream()
            .allMatch(order -> order.equals(later.sortOrdersById().get(order.orderId())))) {
      return Optional.of("it lost one of its partition specs or sort orders");
    }
    return TypeUtil.indexById(later.schema().asStruct()).values().stream()
        .flatMap(field -> misfitOf(field, later.schema()).stream())
        .findFirst();
  }

  private static boolean isKeptIn(TableMetadata later, PartitionSpec spec) {
    PartitionSpec kept = later.specsById().get(spec.specId());
    return kept != null && kept.equals(spec) && kept.partitionType().equals(spec.partitionType());
  }

  private Optional<String> misfitOf(Types.NestedField field, Schema later) {
    Types.NestedField before = table.schema().findField(field.fieldId());
    String name = later.findColumnName(field.fieldId());
    if (before == null) {
      // The old files may hold values under an id that is not new, and the new files hold none.
      return Optional.of("the column %s was merged in or brought back".formatted(name))
          .filter(reason -> field.fieldId() <= table.lastColumnId());
    }
    boolean isSame =
        (before.type().isNestedType() || before.type().equals(field.type()))
            && Objects.equals(before.initialDefault(), field.initialDefault());
    return isSame ? Optional.empty() : Optional.of("the column %s changed".formatted(name));
  }

  private static @Nullable String mappingOf(TableMetadata table) {
    return table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
  }
}
