package io.moraine.format.expire;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.check.Wording;
import io.moraine.format.merge.WriterOffsets;
import io.moraine.format.rows.DataException;
import io.moraine.format.text.Phrases;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots that a table can lose. Iceberg's own expiry refuses a table with {@code
 * gc.enabled=false}, removes refs, and knows nothing of streaming writers.
 */
public final class Expiry {
  /** For how long after its last commit a streaming writer can still resume. */
  public static final String WRITER_MAX_AGE_MS = "moraine.expire.writer-max-age-ms";

  /** As long as garbage collection spares, by default, the files that it has yet to commit. */
  private static final Duration DEFAULT_WRITER_MAX_AGE = Duration.ofDays(7);

  private static final int MAX_LISTED_WRITERS = 10;

  private final TableMetadata table;
  private final Instant now;
  private final Duration maxAge;
  private final long minCount;
  private final Duration writerMaxAge;
  private final Map<Long, Long> arrivalMillis;
  private final Set<Long> kept = new HashSet<>();
  private final List<String> notes = new ArrayList<>();

  /** A property that is no number is a {@link DataException}. */
  public Expiry(TableMetadata table, ExpireOptions options, Instant now) {
    this.table = table;
    this.now = now;
    maxAge =
        options.olderThan() != null
            ? options.olderThan()
            : Duration.ofMillis(
                number(
                    table,
                    TableProperties.MAX_SNAPSHOT_AGE_MS,
                    TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
    minCount =
        options.keep() != null
            ? options.keep()
            : number(
                table,
                TableProperties.MIN_SNAPSHOTS_TO_KEEP,
                TableProperties.MIN_SNAPSHOTS_TO_KEEP_DEFAULT);
    writerMaxAge =
        Duration.ofMillis(number(table, WRITER_MAX_AGE_MS, DEFAULT_WRITER_MAX_AGE.toMillis()));
    arrivalMillis = arrivals(table);
    choose();
  }

  public Set<Long> expired() {
    return table.snapshots().stream()
        .map(Snapshot::snapshotId)
        .filter(id -> !kept.contains(id))
        .collect(Collectors.toSet());
  }

  public long keptCount() {
    return kept.size();
  }

  /** Why snapshots stay that are not among the newest, and which writers lose their place. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** The commit, for this very state of the table. It also drops the snapshots' statistics. */
  public UpdateTableRequest request() {
    return new UpdateTableRequest(
        List.of(), List.of(new MetadataUpdate.RemoveSnapshots(expired())));
  }

  private void choose() {
    Comparator<String> mainFirst =
        Comparator.<String, Boolean>comparing(name -> !name.equals(SnapshotRef.MAIN_BRANCH))
            .thenComparing(Comparator.naturalOrder());
    Map<String, List<Snapshot>> branches = new LinkedHashMap<>();
    Set<Long> onBranches = new HashSet<>();
    for (String name : table.refs().keySet().stream().sorted(mainFirst).toList()) {
      SnapshotRef ref = table.ref(name);
      if (ref.isBranch()) {
        List<Snapshot> line = ancestors(table, ref.snapshotId());
        branches.put(name, line);
        line.forEach(snapshot -> onBranches.add(snapshot.snapshotId()));
        keepRecent(name, ref, line);
      }
    }
    for (String name : new TreeSet<>(table.refs().keySet())) {
      if (table.ref(name).isTag() && kept.add(table.ref(name).snapshotId())) {
        notes.add("Kept 1 snapshot for the table's tag " + name);
      }
    }
    keep(
        table.snapshots().stream()
            .filter(snapshot -> !onBranches.contains(snapshot.snapshotId()))
            .filter(snapshot -> isYoungerThan(maxAge, snapshot))
            .toList(),
        "as staged or rolled back, and younger than %s".formatted(Wording.duration(maxAge)));
    keepWriters(branches.values());
  }

  /** A branch's own settings come before the options, as in Iceberg. */
  private void keepRecent(String name, SnapshotRef ref, List<Snapshot> line) {
    Duration age =
        ref.maxSnapshotAgeMs() == null ? maxAge : Duration.ofMillis(ref.maxSnapshotAgeMs());
    long count = ref.minSnapshotsToKeep() == null ? minCount : ref.minSnapshotsToKeep();
    int newest = (int) Math.min(line.size(), Math.max(1, count));
    int young = newest;
    while (young < line.size() && isYoungerThan(age, line.get(young))) {
      young++;
    }
    if (name.equals(SnapshotRef.MAIN_BRANCH)
        && ref.maxSnapshotAgeMs() == null
        && ref.minSnapshotsToKeep() == null) {
      line.subList(0, newest).forEach(snapshot -> kept.add(snapshot.snapshotId()));
      keep(line.subList(newest, young), "younger than " + Wording.duration(age));
    } else {
      keep(line.subList(0, young), "for the table's branch " + name);
    }
  }

  /**
   * Flink, Kafka Connect and Spark walk from a branch's head to their newest mark, and take a gap
   * to mean that they never committed. So every snapshot on the way stays.
   */
  private void keepWriters(Collection<List<Snapshot>> lines) {
    Map<String, Snapshot> silent = new LinkedHashMap<>();
    for (List<Snapshot> line : lines) {
      Set<String> seen = new HashSet<>();
      int needed = 0;
      String farthest = "";
      for (int at = 0; at < line.size(); at++) {
        Snapshot snapshot = line.get(at);
        for (String writer :
            WriterOffsets.writers(requireNonNullElse(snapshot.summary(), Map.of()))) {
          if (!seen.add(writer)) {
            continue;
          }
          if (isYoungerThan(writerMaxAge, snapshot)) {
            needed = at + 1;
            farthest = writer;
          } else {
            silent.put(writer, snapshot);
          }
        }
      }
      keep(line.subList(0, needed), "so that the %s can resume".formatted(farthest));
    }
    silent.entrySet().stream()
        .filter(writer -> !kept.contains(writer.getValue().snapshotId()))
        .limit(MAX_LISTED_WRITERS)
        .forEach(
            writer ->
                notes.add(
                    "The %s loses its place: it has not committed for %s (%s)"
                        .formatted(
                            writer.getKey(), Wording.duration(writerMaxAge), WRITER_MAX_AGE_MS)));
  }

  private void keep(List<Snapshot> snapshots, String reason) {
    int before = kept.size();
    snapshots.forEach(snapshot -> kept.add(snapshot.snapshotId()));
    if (kept.size() > before) {
      notes.add("Kept %s %s".formatted(Phrases.count(kept.size() - before, "snapshot"), reason));
    }
  }

  private boolean isYoungerThan(Duration age, Snapshot snapshot) {
    long millis =
        Math.max(snapshot.timestampMillis(), arrivalMillis.getOrDefault(snapshot.snapshotId(), 0L));
    return !age.isZero() && Duration.between(Instant.ofEpochMilli(millis), now).compareTo(age) < 0;
  }

  /**
   * When each snapshot first became part of the table's rows. A merge brings snapshots that were
   * written long before, and logs only the last: readers have yet to see any of them.
   */
  private static Map<Long, Long> arrivals(TableMetadata table) {
    Map<Long, Long> arrivals = new HashMap<>();
    for (HistoryEntry entry : table.snapshotLog()) {
      Snapshot snapshot = table.snapshot(entry.snapshotId());
      while (snapshot != null
          && arrivals.putIfAbsent(snapshot.snapshotId(), entry.timestampMillis()) == null) {
        snapshot = parentOf(table, snapshot);
      }
    }
    return arrivals;
  }

  /** The newest first. Bounded, since a client can commit parents that form a ring. */
  private static List<Snapshot> ancestors(TableMetadata table, long head) {
    List<Snapshot> line = new ArrayList<>();
    for (Snapshot snapshot = table.snapshot(head);
        snapshot != null && line.size() < table.snapshots().size();
        snapshot = parentOf(table, snapshot)) {
      line.add(snapshot);
    }
    return line;
  }

  private static @Nullable Snapshot parentOf(TableMetadata table, Snapshot snapshot) {
    return snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
  }

  private static long number(TableMetadata table, String property, long byDefault) {
    String text = table.property(property, Long.toString(byDefault));
    try {
      long number = Long.parseLong(text);
      if (number >= 0) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a negative one.
    }
    throw new DataException(
        "The table's property %s is %s, and not a whole number".formatted(property, text));
  }
}
