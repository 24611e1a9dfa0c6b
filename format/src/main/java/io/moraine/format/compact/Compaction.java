package io.moraine.format.compact;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.metadata.Encryption;
import io.moraine.format.metadata.TableRequirement;
import io.moraine.format.rows.DataException;
import io.moraine.format.text.Phrases;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.format.write.NewFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * One compaction of one table: {@link #plan}, {@link #rewrite}, then {@link #prepare} for each try
 * at a commit. Closing it removes its files, unless a commit may have taken them.
 *
 * <p>What cannot be done with the table or the options is a {@link DataException}.
 */
public final class Compaction implements AutoCloseable {
  /** The phases that a monitor hears of. The first counts manifests, and the second rows. */
  public static final String PLANNING = "planning";

  public static final String REWRITING = "rewriting";
  public static final String COMMITTING = "committing";

  private static final int MAX_LISTED_GROUPS = 10;

  /** What a chosen file takes on the heap, without statistics. */
  private static final int CHOSEN_FILE_BYTES = 1000;

  /** Manifest entries and chosen files may each take this part of the memory. */
  private static final int METADATA_SHARES = 8;

  private static final long MIN_WRITER_BYTES = 1 << 20;
  private static final long GOOD_WRITER_BYTES = 32 << 20;

  private final Start start;
  private final Entries entries;
  private final Arrangement arrangement;
  private final long targetBytes;
  private final long manifestBytes;
  private final long memoryBytes;
  private final JobMonitor monitor;
  private final List<String> warnings = new ArrayList<>();
  private final Reviewer reviewer;
  private final Reviewer.Review planned;
  private final NewFiles names;
  private @Nullable Replacement replacement;

  /** What a compaction does to a table. */
  public record Figures(
      long rewrittenFiles,
      long rewrittenBytes,
      long addedFiles,
      long addedBytes,
      long removedDeleteFiles,
      long manifestsBefore,
      long manifestsAfter,
      List<String> warnings) {}

  /**
   * A commit that is ready to be tried.
   *
   * @param files all that the snapshot needs of the compaction's own
   */
  public record Prepared(UpdateTableRequest request, Figures figures, Set<String> files) {}

  /** Chooses the files to rewrite, and writes nothing. */
  public static Compaction plan(
      TableMetadata table,
      FileIO io,
      CompactOptions options,
      long memoryBytes,
      JobMonitor monitor) {
    if (Encryption.isOn(table)) {
      throw new DataException(
          "The table is encrypted, and Moraine holds no key for it",
          "Compact it with an engine that has its keys.");
    }
    return new Compaction(table, io, options, memoryBytes, monitor);
  }

  private Compaction(
      TableMetadata table,
      FileIO io,
      CompactOptions options,
      long memoryBytes,
      JobMonitor monitor) {
    this.memoryBytes = memoryBytes;
    this.monitor = monitor;
    arrangement = Arrangement.of(options, table);
    entries = new Entries(io, table.schema(), memoryBytes / METADATA_SHARES);
    start = Start.of(table, io, entries, monitor);
    targetBytes =
        options.targetFileBytes() != null
            ? options.targetFileBytes()
            : start.bytesProperty(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    manifestBytes =
        start.bytesProperty(
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    List<Group> groups =
        new Planner(start, entries, options, arrangement, targetBytes)
            .plan(
                Math.max(2, memoryBytes / METADATA_SHARES / CHOSEN_FILE_BYTES),
                monitor,
                warnings::add);
    reviewer = new Reviewer(start, entries, groups);
    planned =
        reviewer.review(
            table, start.manifests(), () -> monitor.advance(PLANNING, 0, JobMonitor.UNKNOWN));
    String format = table.property(TableProperties.DEFAULT_FILE_FORMAT, "parquet");
    if (!planned.accepted().isEmpty() && !format.equalsIgnoreCase("parquet")) {
      warnings.add("The new files are Parquet, though the table's default format is " + format);
    }
    names = new NewFiles(io, locationsOf(table), Stamp.suffix(targetBytes, arrangement.tag()));
  }

  /** A table must not choose a class for the server to load. */
  private static LocationProvider locationsOf(TableMetadata table) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.remove(TableProperties.WRITE_LOCATION_PROVIDER_IMPL);
    try {
      return LocationProviders.locationsFor(table.location(), properties);
    } catch (IllegalArgumentException e) {
      throw new DataException("Cannot write with the table's properties: " + e.getMessage());
    }
  }

  public boolean hasWork() {
    return !ManifestPlan.of(start.table(), start.manifests(), planned, manifestBytes).isEmpty();
  }

  /** What it would do, taking new files to be as large as the old ones together. */
  public Figures estimate() {
    ManifestPlan manifests =
        ManifestPlan.of(start.table(), start.manifests(), planned, manifestBytes);
    long before = start.manifests().size();
    return figures(
        planned,
        group -> Planner.partsOf(group.bytes(), targetBytes),
        Group::bytes,
        before,
        manifests.isEmpty()
            ? before
            : manifests.keptOf(start.manifests()).size() + manifests.estimateWritten());
  }

  /** The figures of one that ends without a commit. */
  public Figures idle() {
    long manifests = start.manifests().size();
    return new Figures(0, 0, 0, 0, 0, manifests, manifests, warnings);
  }

  /** Writes and checks the new data files. A group takes two threads: one reads and one writes. */
  public void rewrite(int threads) {
    List<Group> groups = new ArrayList<>(planned.accepted());
    groups.sort(Comparator.comparingLong(Group::bytes).reversed());
    long readerBytes =
        groups.stream()
            .flatMap(group -> group.inputs.stream())
            .mapToLong(Compaction::largestRowGroupBytes)
            .max()
            .orElse(0);
    long forRows = memoryBytes - 2 * (memoryBytes / METADATA_SHARES);
    long fitting = forRows / (readerBytes + GOOD_WRITER_BYTES);
    int atOnce = (int) Math.max(1, Math.min(fitting, Math.min(threads / 2, groups.size())));
    long share = forRows / atOnce;
    long writerBytes = Math.max(MIN_WRITER_BYTES, Math.max(share / 4, (share - readerBytes) / 2));
    Crew crew = new Crew(monitor, groups.stream().mapToLong(Group::rows).sum());
    GroupWriter writer = new GroupWriter(start, arrangement, targetBytes, names, crew);
    crew.forEach(groups, atOnce, group -> group.outputs = writer.write(group, writerBytes));
  }

  /** Iceberg's Parquet reader holds one row group at a time. */
  private static long largestRowGroupBytes(DataFile file) {
    if (file.format() != FileFormat.PARQUET) {
      return 0;
    }
    long largest = 0;
    long from = 0;
    for (long offset : requireNonNullElse(file.splitOffsets(), List.<Long>of())) {
      largest = Math.max(largest, offset - from);
      from = offset;
    }
    return Math.max(largest, file.fileSizeInBytes() - from);
  }

  /**
   * Builds a commit on the table as it is now, without the groups that other commits have touched.
   * From here on the files stay, until {@link #refused} or {@link #landed} is called.
   *
   * @return empty if others have done all that there was to do
   * @throws OvertakenException if the table no longer takes any of the new files
   */
  public Optional<Prepared> prepare(TableMetadata table) {
    Optional<String> misfit = start.misfitIn(table);
    if (misfit.isPresent()) {
      throw new OvertakenException(misfit.get());
    }
    Runnable tick = () -> monitor.advance(COMMITTING, 0, JobMonitor.UNKNOWN);
    List<ManifestFile> current = entries.manifestsOf(table);
    Reviewer.Review review = reviewer.review(table, current, tick);
    if (review.accepted().isEmpty() && !planned.accepted().isEmpty()) {
      Group first = planned.accepted().get(0);
      throw new OvertakenException(
          "it rewrote %s, and %s".formatted(first, review.refused().get(first)));
    }
    Replacement ready = replacement;
    if (ready == null || !ready.serves(review, current)) {
      ManifestPlan plan = ManifestPlan.of(table, current, review, manifestBytes);
      if (plan.isEmpty()) {
        return Optional.empty();
      }
      ready = new Replacement(start, entries, names, plan, review);
      ready.writeManifests(table, tick);
      replacement = ready;
    }
    List<ManifestFile> manifests = ready.manifestsOver(current);
    Snapshot snapshot = ready.writeSnapshot(table, manifests);
    Set<String> files = new HashSet<>(Set.of(snapshot.manifestListLocation()));
    manifests.forEach(manifest -> files.add(manifest.path()));
    review.accepted().forEach(group -> group.outputs.forEach(file -> files.add(file.location())));
    Prepared prepared =
        new Prepared(
            requestOf(table, snapshot),
            figures(
                review,
                group -> group.outputs.size(),
                group -> group.outputs.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
                current.size(),
                manifests.size()),
            files);
    names.keep();
    return Optional.of(prepared);
  }

  /** The last commit that was prepared has certainly not landed. */
  public void refused() {
    names.release();
  }

  /** Removes what earlier tries and left-out groups wrote. */
  public void landed(Prepared commit) {
    names.removeAllBut(commit.files());
  }

  @Override
  public void close() {
    names.close();
  }

  private UpdateTableRequest requestOf(TableMetadata table, Snapshot snapshot) {
    SnapshotRef main = table.ref(SnapshotRef.MAIN_BRANCH);
    Consumer<TableMetadata> isUnchanged =
        now -> {
          if (!main.equals(now.ref(SnapshotRef.MAIN_BRANCH))
              || now.lastSequenceNumber() != table.lastSequenceNumber()
              || now.nextRowId() != table.nextRowId()
              || now.currentSchemaId() != table.currentSchemaId()
              || !now.schema().sameSchema(table.schema())
              || !now.specs().equals(table.specs())
              || start.misfitIn(now).isPresent()) {
            throw new CommitFailedException("Requirement failed: the table has changed");
          }
        };
    return new UpdateTableRequest(
        List.of(new TableRequirement(isUnchanged)),
        List.of(
            new MetadataUpdate.AddSnapshot(snapshot),
            new MetadataUpdate.SetSnapshotRef(
                SnapshotRef.MAIN_BRANCH,
                snapshot.snapshotId(),
                main.type(),
                main.minSnapshotsToKeep(),
                main.maxSnapshotAgeMs(),
                main.maxRefAgeMs())));
  }

  private Figures figures(
      Reviewer.Review review,
      ToLongFunction<Group> addedFiles,
      ToLongFunction<Group> addedBytes,
      long manifestsBefore,
      long manifestsAfter) {
    List<String> all = new ArrayList<>(warnings);
    review.refused().entrySet().stream()
        .limit(MAX_LISTED_GROUPS)
        .forEach(left -> all.add("Left %s alone: %s".formatted(left.getKey(), left.getValue())));
    if (review.refused().size() > MAX_LISTED_GROUPS) {
      all.add(
          "Left %s alone for such reasons"
              .formatted(Phrases.count(review.refused().size() - MAX_LISTED_GROUPS, "more group")));
    }
    List<Group> groups = review.accepted();
    return new Figures(
        groups.stream().mapToLong(group -> group.inputs.size()).sum(),
        groups.stream().mapToLong(Group::bytes).sum(),
        groups.stream().mapToLong(addedFiles).sum(),
        groups.stream().mapToLong(addedBytes).sum(),
        review.dangling().getLongCardinality(),
        manifestsBefore,
        manifestsAfter,
        all);
  }
}
