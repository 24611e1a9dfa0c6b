package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.format.diff.FileDelta;
import io.moraine.format.diff.FileId;
import io.moraine.format.diff.Manifests;
import io.moraine.format.scan.RowReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MoraineInternals;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Reads the files of either side in the merged table's terms, each at most once if memory lasts.
 */
final class MergeFiles {
  private static final int MAX_CACHED_ENTRIES = 200_000;

  private final FileIO io;
  private final TableMetadata merged;
  private final RowReader rows;
  private final Bounds bounds;
  private final Map<UUID, List<Step>> stepsByChange;
  private final IdentityHashMap<TableMetadata, Map<Integer, PartitionSpec>> specs =
      new IdentityHashMap<>();
  private final Set<Integer> comparedColumns = new HashSet<>();
  private final Map<Step, Effect> effects = new HashMap<>();
  private final Map<FileId, Set<String>> references = new HashMap<>();
  private final Cache<List<?>, List<TrackedFile>> manifests =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CACHED_ENTRIES)
          .weigher((List<?> key, List<TrackedFile> files) -> files.size())
          .executor(Runnable::run)
          .build();

  MergeFiles(FileIO io, TableMetadata merged, List<Step> steps) {
    this.stepsByChange = steps.stream().collect(Collectors.groupingBy(Step::change));
    this.io = io;
    this.merged = merged;
    this.rows = new RowReader(io, merged);
    this.bounds = new Bounds(merged);
  }

  Schema schema() {
    return merged.schema();
  }

  Bounds bounds() {
    return bounds;
  }

  RowReader rows() {
    return rows;
  }

  Optional<Record> find(TrackedFile file, Schema columns, Predicate<Record> test) {
    return rows.find(file.file(), file.spec(), columns, test);
  }

  RowHashes hashes(List<TrackedFile> files, Schema columns) {
    return RowHashes.of(
        sink ->
            files.forEach(file -> rows.forEach(file.file(), file.spec(), columns, sink::accept)));
  }

  /** A branch's specs under its own ids, giving partition values of the merged types. */
  Map<Integer, PartitionSpec> specsOf(TableMetadata home) {
    return specs.computeIfAbsent(
        home,
        table ->
            table.specs().stream()
                .collect(
                    Collectors.toMap(
                        PartitionSpec::specId,
                        spec -> MoraineInternals.rebind(spec, merged.schema()))));
  }

  LiveFiles at(SnapshotAt state) {
    return new LiveFiles(this, state.home(), reader(state.home()).of(state.snapshot()));
  }

  List<TrackedFile> in(ManifestFile manifest, TableMetadata home) {
    // Entries inherit their row ids from the manifest list, and two lists may differ in that.
    List<?> key = Arrays.asList(manifest.path(), manifest.firstRowId(), manifest.sequenceNumber());
    return manifests.get(
        key,
        unread -> {
          Set<Integer> compared = comparedColumns();
          List<ContentFile<?>> files = new ArrayList<>();
          reader(home)
              .forEachLiveFile(
                  manifest,
                  file ->
                      files.add(
                          file.content() == FileContent.DATA
                              ? (DataFile) file.copyWithStats(compared)
                              : file));
          return track(files, home);
        });
  }

  /** The only columns whose statistics a rule can ask of a file that no step touched. */
  private Set<Integer> comparedColumns() {
    if (comparedColumns.isEmpty()) {
      stepsByChange.values().stream()
          .flatMap(List::stream)
          .flatMap(step -> effectOf(step).all())
          .filter(file -> file.is(FileContent.EQUALITY_DELETES))
          .forEach(deletes -> comparedColumns.addAll(deletes.file().equalityFieldIds()));
      comparedColumns.addAll(merged.schema().identifierFieldIds());
      comparedColumns.add(MetadataColumns.ROW_ID.fieldId());
    }
    return comparedColumns;
  }

  /** A change is judged whole: PyIceberg writes an overwrite as a delete and an append. */
  List<Step> stepsOf(UUID change) {
    return requireNonNull(stepsByChange.get(change));
  }

  Effect effectOf(Step step) {
    return effects.computeIfAbsent(step, this::readEffect);
  }

  private Effect readEffect(Step step) {
    TableMetadata before = step.from().home();
    TableMetadata after = step.to().home();
    FileDelta delta =
        FileDelta.between(
            reader(before), step.from().snapshot(), reader(after), step.to().snapshot());
    if (delta.hasRenumberedFiles() && step.kind() == Step.Kind.SNAPSHOT) {
      throw new Refusal(
          Rule.UNSUPPORTED, "A snapshot changed the sequence numbers of files that it kept");
    }
    return new Effect(step, track(delta.added(), after), track(delta.removed(), before));
  }

  /** The data files that a position delete file or deletion vector names. */
  Set<String> referencedBy(TrackedFile deletes) {
    return references.computeIfAbsent(
        deletes.id(),
        id -> {
          String only = ContentFileUtil.referencedDataFileLocation((DeleteFile) deletes.file());
          if (only != null) {
            return Set.of(only);
          }
          if (!RowReader.canRead(deletes.file())) {
            throw new Refusal(
                Rule.UNSUPPORTED,
                "Cannot tell which files %s deletes from: it is neither Parquet nor Avro"
                    .formatted(deletes.path()));
          }
          return rows.pathsIn(deletes.file());
        });
  }

  private Manifests reader(TableMetadata home) {
    return new Manifests(io, specsOf(home));
  }

  private List<TrackedFile> track(List<ContentFile<?>> files, TableMetadata home) {
    Map<Integer, PartitionSpec> byId = specsOf(home);
    Map<Partition, Partition> shared = new HashMap<>();
    return files.stream()
        .map(
            file -> {
              PartitionSpec spec = requireNonNull(byId.get(file.specId()));
              return new TrackedFile(
                  file,
                  spec,
                  shared.computeIfAbsent(Partition.of(spec, file.partition()), first -> first));
            })
        .toList();
  }
}
