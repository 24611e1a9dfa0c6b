package io.moraine.format.rowdiff;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.cells.Holding;
import io.moraine.format.cells.Meter;
import io.moraine.format.diff.FileId;
import io.moraine.format.rowdiff.SideFiles.Listed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ManifestFileUtil;
import org.apache.iceberg.util.Pair;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows that may differ: the live rows of files that one side lists, and those rows of
 * shared files that are live on one side only.
 */
final class DiffPlan {
  private final Meter meter;
  private final Workers workers;
  private final List<Job> jobs = new ArrayList<>();

  private record Job(Listed file, Supplier<List<Slice>> slices) {}

  private DiffPlan(Meter meter, Workers workers) {
    this.meter = meter;
    this.workers = workers;
  }

  /** None of the slices is empty. */
  static List<Slice> between(
      @Nullable DiffSide before, @Nullable DiffSide after, Meter meter, Workers workers) {
    var plan = new DiffPlan(meter, workers);
    if (before != null && after != null) {
      plan.compare(new SideFiles(before, meter), new SideFiles(after, meter));
    } else if (before != null || after != null) {
      var only = new SideFiles(requireNonNullElse(before, after), meter);
      List<ManifestFile> data = only.manifests(ManifestContent.DATA);
      only.dataIn(data, only.deletesFor(data), meter).forEach(plan::addWhole);
    }
    return plan.slices();
  }

  private List<Slice> slices() {
    jobs.sort(Comparator.comparing(Job::file, Listed.LIKELY_ORDER));
    return workers.map(jobs, job -> job.slices.get()).stream()
        .flatMap(List::stream)
        .filter(slice -> !slice.rows().isEmpty())
        .toList();
  }

  private void compare(SideFiles before, SideFiles after) {
    var sharing = new Sharing(before.side(), after.side());
    Overlap<ManifestFile> data = manifests(before, after, ManifestContent.DATA, sharing);
    List<ManifestFile> reached = reachedByOtherDeletes(before, after, data.shared(), sharing);
    MoraineDeleteIndex oldDeletes = before.deletesFor(concat(data.onlyBefore(), reached));
    MoraineDeleteIndex newDeletes = after.deletesFor(concat(data.onlyAfter(), reached));
    Stream.concat(
            Stream.of(Overlap.none(data.onlyBefore(), data.onlyAfter())),
            reached.stream().map(manifest -> Overlap.none(List.of(manifest), List.of(manifest))))
        .forEach(
            group -> {
              try (var held = new Holding(meter)) {
                compareFiles(
                    before.dataIn(group.onlyBefore(), oldDeletes, held),
                    after.dataIn(group.onlyAfter(), newDeletes, held),
                    sharing);
              }
            });
  }

  /** Entries take their sequence number from the manifest list, so it is part of the identity. */
  private static Overlap<ManifestFile> manifests(
      SideFiles before, SideFiles after, ManifestContent content, Sharing sharing) {
    return sharing.isCertain()
        ? Overlap.of(
            before.manifests(content),
            after.manifests(content),
            manifest ->
                List.of(manifest.path(), manifest.sequenceNumber(), manifest.partitionSpecId()))
        : Overlap.none(before.manifests(content), after.manifests(content));
  }

  /** The shared data manifests in whose files a delete that only one side has may hit. */
  private static List<ManifestFile> reachedByOtherDeletes(
      SideFiles before, SideFiles after, List<Overlap.Both<ManifestFile>> shared, Sharing sharing) {
    if (shared.isEmpty()) {
      return List.of();
    }
    Overlap<ManifestFile> manifests = manifests(before, after, ManifestContent.DELETES, sharing);
    Overlap<DeleteFile> deletes =
        Overlap.of(
            before.deletesIn(manifests.onlyBefore()),
            after.deletesIn(manifests.onlyAfter()),
            file -> List.of(FileId.of(file), file.dataSequenceNumber(), file.specId()));
    return shared.stream()
        .map(Overlap.Both::after)
        .filter(
            manifest ->
                mayReach(deletes.onlyBefore(), manifest, before.side().table())
                    || mayReach(deletes.onlyAfter(), manifest, after.side().table()))
        .toList();
  }

  private static boolean mayReach(
      List<DeleteFile> deletes, ManifestFile data, TableMetadata table) {
    List<Pair<Integer, StructLike>> partitions = new ArrayList<>();
    for (DeleteFile file : deletes) {
      if (file.dataSequenceNumber() >= data.minSequenceNumber()) {
        // Readers match a position delete by its path, even if its writer gave it another spec.
        boolean mayCrossSpecs =
            file.content() == FileContent.POSITION_DELETES
                && file.specId() != data.partitionSpecId();
        if (mayCrossSpecs || !hasOrderedPartitions(table.spec(file.specId()))) {
          return true;
        }
        partitions.add(Pair.of(file.specId(), file.partition()));
      }
    }
    return !partitions.isEmpty()
        && partitions.stream().anyMatch(partition -> partition.first() == data.partitionSpecId())
        && ManifestFileUtil.canContainAny(data, partitions, table.specsById());
  }

  /** Without partitions a delete may be global, and writers disagree on how some types sort. */
  private static boolean hasOrderedPartitions(PartitionSpec spec) {
    return spec.isPartitioned()
        && spec.partitionType().fields().stream()
            .allMatch(
                field ->
                    switch (field.type().typeId()) {
                      case BOOLEAN, INTEGER, LONG, DATE, TIMESTAMP, STRING -> true;
                      default -> false;
                    });
  }

  private void compareFiles(List<Listed> before, List<Listed> after, Sharing sharing) {
    Overlap<Listed> files = Overlap.of(before, after, listed -> listed.task().file().location());
    concat(files.onlyBefore(), files.onlyAfter()).forEach(this::addWhole);
    List<Boolean> alike =
        workers.map(
            files.shared(),
            file -> sharing.readsAlike(file.before().task(), file.after().task(), meter));
    for (int i = 0; i < alike.size(); i++) {
      Listed old = files.shared().get(i).before();
      Listed now = files.shared().get(i).after();
      if (!alike.get(i)) {
        addWhole(old);
        addWhole(now);
      } else if (!deletesOf(old).equals(deletesOf(now))) {
        add(now, () -> liveOnOneSide(old, now));
      }
    }
  }

  private void addWhole(Listed file) {
    add(file, () -> List.of(slice(file, file.side().live().of(file.task()))));
  }

  private void add(Listed file, Supplier<List<Slice>> slices) {
    meter.hold(SideFiles.FILE_BYTES);
    jobs.add(new Job(file, slices));
  }

  private List<Slice> liveOnOneSide(Listed old, Listed now) {
    RoaringBitmap before = old.side().live().of(old.task());
    RoaringBitmap after = now.side().live().of(now.task());
    return List.of(
        slice(old, RoaringBitmap.andNot(before, after)),
        slice(now, RoaringBitmap.andNot(after, before)));
  }

  private Slice slice(Listed file, RoaringBitmap rows) {
    rows.runOptimize();
    meter.hold(rows.getLongSizeInBytes());
    return new Slice(file.side(), file.task(), rows);
  }

  private static Set<FileId> deletesOf(Listed file) {
    return file.task().deletes().stream().map(FileId::of).collect(Collectors.toSet());
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
