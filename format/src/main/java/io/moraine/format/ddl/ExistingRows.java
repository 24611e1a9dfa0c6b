package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a table's manifests prove about its rows. It looks at each of the table's own branches, as
 * all of them are read with the current schema.
 */
final class ExistingRows {
  private final TableMetadata table;
  private final FileIO io;
  private @Nullable List<ManifestFile> manifests;

  ExistingRows(TableMetadata table, FileIO io) {
    this.table = table;
    this.io = io;
  }

  /** What must still hold at the commit for the answers given so far to be true. */
  List<UpdateRequirement> requirements() {
    if (manifests == null) {
      return List.of();
    }
    Map<String, UpdateRequirement> byRef = new HashMap<>();
    String main = SnapshotRef.MAIN_BRANCH;
    byRef.put(main, new UpdateRequirement.AssertRefSnapshotID(main, null));
    branches()
        .forEach(
            (name, id) -> byRef.put(name, new UpdateRequirement.AssertRefSnapshotID(name, id)));
    return List.copyOf(byRef.values());
  }

  boolean any() {
    return manifests().stream().anyMatch(manifest -> manifest.content() == ManifestContent.DATA);
  }

  /** Refuses unless no data file holds a null in the field. Deleted rows count too. */
  void requireNoNulls(Schema schema, Types.NestedField field) {
    if (field.isRequired()) {
      return;
    }
    boolean isNew = field.fieldId() > table.lastColumnId();
    if (isNew && field.initialDefault() != null) {
      return;
    }
    List<Integer> witnesses = witnesses(field);
    Optional<DataFile> unproven =
        find(
            ManifestContent.DATA,
            manifest -> ManifestFiles.read(manifest, io, table.specsById()),
            file ->
                file.recordCount() > 0 && witnesses.stream().allMatch(id -> nulls(file, id) != 0));
    if (unproven.isEmpty()) {
      return;
    }
    String refusal = "Cannot make " + Columns.name(schema, field) + " required: ";
    DataFile file = unproven.get();
    long nulls = nulls(file, field.fieldId());
    if (isNew) {
      throw new DataException(
          refusal + "the table's rows would have no value for it",
          "Add it as optional, or with a default, which needs format version 3.");
    } else if (nulls > 0) {
      throw new DataException(
          refusal + "it is null in %,d of the rows in %s".formatted(nulls, file.location()),
          "Rewrite the table without those nulls. Deleted rows count until their file is"
              + " rewritten.");
    }
    throw new DataException(
        refusal + "no null count shows that it always has a value in " + file.location(),
        "A file has none for a column that was added later, that is a list or map or inside one,"
            + " or whose metrics mode is none.");
  }

  boolean hasFilesOf(PartitionSpec spec) {
    return manifests().stream().anyMatch(manifest -> manifest.partitionSpecId() == spec.specId());
  }

  Optional<DeleteFile> equalityDeleteOn(Set<Integer> fieldIds) {
    return find(
        ManifestContent.DELETES,
        manifest -> ManifestFiles.readDeleteManifest(manifest, io, table.specsById()),
        file ->
            file.content() == FileContent.EQUALITY_DELETES
                && !Collections.disjoint(file.equalityFieldIds(), fieldIds));
  }

  /**
   * The fields that are null wherever this one is. A struct has no count of its own, and Iceberg's
   * count for a float or double inside one leaves out the rows where the struct is null.
   */
  private static List<Integer> witnesses(Types.NestedField field) {
    if (!(field.type() instanceof Types.StructType struct)) {
      return List.of(field.fieldId());
    }
    return struct.fields().stream()
        .filter(inner -> inner.type().typeId() != Type.TypeID.FLOAT)
        .filter(inner -> inner.type().typeId() != Type.TypeID.DOUBLE)
        .flatMap(inner -> witnesses(inner).stream())
        .toList();
  }

  /** -1 where the file does not say. */
  private static long nulls(DataFile file, int fieldId) {
    Map<Integer, Long> counts = file.nullValueCounts();
    return counts == null ? -1 : counts.getOrDefault(fieldId, -1L);
  }

  private <F extends ContentFile<F>> Optional<F> find(
      ManifestContent content, Function<ManifestFile, ManifestReader<F>> open, Predicate<F> test) {
    for (ManifestFile manifest : manifests()) {
      if (manifest.content() != content) {
        continue;
      }
      try (ManifestReader<F> files = open.apply(manifest)) {
        for (F file : files) {
          if (test.test(file)) {
            return Optional.of(file);
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return Optional.empty();
  }

  private List<ManifestFile> manifests() {
    if (manifests == null) {
      manifests =
          branches().values().stream()
              .flatMap(id -> table.snapshot(id).allManifests(io).stream())
              .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
              .distinct()
              .toList();
    }
    return manifests;
  }

  private Map<String, Long> branches() {
    return table.refs().entrySet().stream()
        .filter(ref -> ref.getValue().isBranch())
        .collect(Collectors.toMap(Map.Entry::getKey, ref -> ref.getValue().snapshotId()));
  }
}
