package io.moraine.format.compact;

import io.moraine.format.rows.RowFilter;
import io.moraine.format.text.Phrases;
import io.moraine.format.upkeep.JobMonitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.jspecify.annotations.Nullable;

/** Chooses the data files to rewrite, in groups. */
final class Planner {
  /** The bounds of a good size, as in Iceberg's own planner. */
  private static final double SMALL = 0.75;

  private static final double LARGE = 1.8;

  /** Each group leaves one small file, and smaller groups run side by side. */
  private static final int FILES_PER_PACKED_GROUP = 10;

  private static final long MIN_PACKED_GROUP_BYTES = 256L << 20;

  /** A sorted group passes through temporary files. */
  private static final long MAX_SORTED_GROUP_BYTES = 16L << 30;

  private final Start start;
  private final Entries entries;
  private final CompactOptions options;
  private final Arrangement arrangement;
  private final String orderTag;
  private final long targetBytes;
  private final Predicate<DataFile> isWanted;
  private final Map<Place, Tally> tallies = new LinkedHashMap<>();
  private final Map<String, Long> leftAlone = new LinkedHashMap<>();

  private record Place(int specId, List<@Nullable Object> values) {
    static Place of(DataFile file) {
      List<@Nullable Object> values = new ArrayList<>();
      for (int at = 0; at < file.partition().size(); at++) {
        values.add(file.partition().get(at, Object.class));
      }
      return new Place(file.specId(), values);
    }
  }

  private enum Need {
    NONE,
    /** Worth rewriting only together with others. */
    SMALL,
    REWRITE
  }

  /** A partition's candidates. */
  private final class Tally {
    private final List<DataFile> chosen = new ArrayList<>();
    private long files;
    private long bytes;
    private boolean mustRewrite;

    /** The compaction that wrote all of them, and would only write them again. */
    private @Nullable String run;

    void add(DataFile file, Need need) {
      String own = stampForTarget(file).map(Stamp::run).orElse(null);
      run = files == 0 || Objects.equals(run, own) ? own : null;
      files++;
      bytes += file.fileSizeInBytes();
      mustRewrite |= need == Need.REWRITE;
    }

    boolean isWorthIt() {
      return mustRewrite || (run == null && partsOf(bytes, targetBytes) < files);
    }
  }

  Planner(
      Start start,
      Entries entries,
      CompactOptions options,
      Arrangement arrangement,
      long targetBytes) {
    this.start = start;
    this.entries = entries;
    this.options = options;
    this.arrangement = arrangement;
    this.orderTag = arrangement.tag();
    this.targetBytes = targetBytes;
    isWanted = options.where() == null ? file -> true : mayMatch(options.where(), start.table());
  }

  /** Counts first and collects then, so that only the files to rewrite are ever held. */
  List<Group> plan(long maxFiles, JobMonitor monitor, Consumer<String> warn) {
    forEachCandidate(
        monitor,
        (file, need) ->
            obstacleTo(file)
                .ifPresentOrElse(
                    reason -> leftAlone.merge(reason, 1L, Long::sum),
                    () ->
                        tallies
                            .computeIfAbsent(Place.of(file), at -> new Tally())
                            .add(file, need)));
    tallies.values().removeIf(tally -> !tally.isWorthIt());
    Map<Place, Long> quotas = quotas(maxFiles);
    if (!quotas.isEmpty()) {
      Set<Integer> compared = start.deletes().comparedColumns();
      forEachCandidate(
          monitor,
          (file, need) -> {
            Place place = Place.of(file);
            Tally tally = tallies.get(place);
            if (tally != null
                && tally.chosen.size() < quotas.getOrDefault(place, 0L)
                && obstacleTo(file).isEmpty()) {
              tally.chosen.add(file.copyWithStats(compared));
            }
          });
    }
    leftAlone.forEach(
        (reason, count) ->
            warn.accept("Left %s alone: %s".formatted(Phrases.count(count, "file"), reason)));
    return tallies.values().stream().flatMap(tally -> split(tally.chosen).stream()).toList();
  }

  private Map<Place, Long> quotas(long maxFiles) {
    Map<Place, Long> quotas = new HashMap<>();
    long room = maxFiles;
    for (Map.Entry<Place, Tally> partition : tallies.entrySet()) {
      long files = partition.getValue().files;
      long taken = Math.min(files, room);
      room -= taken;
      quotas.put(partition.getKey(), taken);
      if (taken < files) {
        leftAlone.merge(
            "no more fit in one job's memory, so compact again", files - taken, Long::sum);
      }
    }
    return quotas;
  }

  private void forEachCandidate(JobMonitor monitor, BiConsumer<DataFile, Need> action) {
    List<ManifestFile> manifests = start.manifests();
    for (int at = 0; at < manifests.size(); at++) {
      monitor.advance(Compaction.PLANNING, at, manifests.size());
      if (manifests.get(at).content() == ManifestContent.DATA) {
        entries.forEach(
            manifests.get(at),
            start.table(),
            entry -> {
              DataFile file = (DataFile) entry.file();
              Need need = isWanted.test(file) ? needOf(file) : Need.NONE;
              if (need != Need.NONE) {
                action.accept(file, need);
              }
            });
      }
    }
  }

  private Need needOf(DataFile file) {
    boolean isOutOfOrder =
        arrangement.reorders()
            && Stamp.of(file.location()).filter(stamp -> stamp.order().equals(orderTag)).isEmpty();
    boolean isLarge =
        file.fileSizeInBytes() > LARGE * targetBytes
            && file.recordCount() > 1
            && stampForTarget(file).isEmpty();
    if (options.rewriteAll()
        || isOutOfOrder
        || isLarge
        || !start.deletes().reaching(file).isEmpty()) {
      return Need.REWRITE;
    }
    return file.fileSizeInBytes() < SMALL * targetBytes ? Need.SMALL : Need.NONE;
  }

  private Optional<Stamp> stampForTarget(DataFile file) {
    return Stamp.of(file.location()).filter(stamp -> stamp.targetBytes() == targetBytes);
  }

  private Optional<String> obstacleTo(DataFile file) {
    if (!Start.isWritable(start.table().spec(file.specId()))) {
      return Optional.of("their partition spec has a dropped column or an unknown transform");
    }
    boolean isUnreadable =
        Stream.<ContentFile<?>>concat(Stream.of(file), start.deletes().reaching(file).stream())
            .anyMatch(each -> each.format() == FileFormat.ORC || each.keyMetadata() != null);
    return isUnreadable
        ? Optional.of("Moraine cannot read ORC or encrypted files, so compact them with an engine")
        : Optional.empty();
  }

  /** Into groups of even size. Files of one age stay together, and so keep their bounds narrow. */
  private List<Group> split(List<DataFile> files) {
    files.sort(
        Comparator.<DataFile>comparingLong(file -> Listing.of(file).sequenceNumber())
            .thenComparing(DataFile::location));
    long limit =
        arrangement.reorders()
            ? Math.max(MAX_SORTED_GROUP_BYTES, targetBytes)
            : Math.max(MIN_PACKED_GROUP_BYTES, FILES_PER_PACKED_GROUP * targetBytes);
    long total = files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    long share = total / partsOf(total, limit);
    List<Group> groups = new ArrayList<>();
    long bytes = 0;
    for (int from = 0, to = 1; to <= files.size(); to++) {
      bytes += files.get(to - 1).fileSizeInBytes();
      if (bytes > share || to == files.size()) {
        groups.add(new Group(files.subList(from, to), outputSpecOf(files.get(from)), start));
        from = to;
        bytes = 0;
      }
    }
    return groups;
  }

  /** A finer spec can make more files than there were, so they move only on request. */
  private PartitionSpec outputSpecOf(DataFile file) {
    PartitionSpec current = start.table().spec();
    return options.rewriteAll() && Start.isWritable(current)
        ? current
        : start.table().spec(file.specId());
  }

  /** How many parts of a size it takes to hold the bytes, and at least one. */
  static long partsOf(long bytes, long partBytes) {
    return Math.max(1, (bytes + partBytes - 1) / partBytes);
  }

  private static Predicate<DataFile> mayMatch(String where, TableMetadata table) {
    Expression filter = RowFilter.parse(where, table.schema());
    var byBounds = new InclusiveMetricsEvaluator(table.schema(), filter);
    Map<Integer, Evaluator> byPartition = new HashMap<>();
    for (PartitionSpec spec : table.specs()) {
      if (Start.isWritable(spec)) {
        byPartition.put(
            spec.specId(),
            new Evaluator(spec.partitionType(), Projections.inclusive(spec).project(filter)));
      }
    }
    return file -> {
      Evaluator partition = byPartition.get(file.specId());
      return (partition == null || partition.eval(file.partition())) && byBounds.eval(file);
    };
  }
}
