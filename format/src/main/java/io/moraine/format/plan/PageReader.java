package io.moraine.format.plan;

import io.moraine.format.diff.Manifests;
import io.moraine.format.rows.DataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.MoraineManifestEntries;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** Reads one page: gathers files until a limit, finds their deletes, and divides what is left. */
final class PageReader {
  private static final int VALUES_PER_FILE = 10;

  /** The most parts into which a rest is cut, for a client to fetch side by side. */
  private static final int FAN_OUT = 8;

  /** With a filter Iceberg adds the statistics that it needs. */
  private static final List<String> WITHOUT_STATISTICS =
      List.of(
          "file_path",
          "file_format",
          "partition",
          "record_count",
          "file_size_in_bytes",
          "key_metadata",
          "split_offsets",
          "sort_order_id",
          "first_row_id");

  private final TableMetadata table;
  private final FileIO io;
  private final PageLimits limits;
  private final PlanToken token;
  private final Query query;
  private final List<Snapshot> snapshots;
  private final int snapshotEnd;
  private final Pruning pruning;

  private final List<Found> found = new ArrayList<>();
  private List<ManifestFile> deleteManifests = List.of();
  private int values;
  private int reads;
  private long sureRows;

  /**
   * A place in the scan.
   *
   * @param manifests the places in the snapshot's list of the manifests to read, from this one on
   */
  private record Position(int snapshot, List<Integer> manifests, long entry) {}

  private record Found(DataFile file, Position position) {}

  PageReader(
      TableMetadata table,
      FileIO io,
      PageLimits limits,
      PlanToken token,
      List<Snapshot> snapshots) {
    this.table = table;
    this.io = io;
    this.limits = limits;
    this.token = token;
    this.query = token.query();
    this.snapshots = snapshots;
    this.snapshotEnd = Math.min(token.part().snapshotEnd(), snapshots.size());
    this.pruning = new Pruning(table, query);
  }

  Page read() {
    Optional<Position> rest = gather();
    Optional<MoraineDeleteIndex> fitting = indexDeletes();
    while (fitting.isEmpty()) {
      if (found.size() <= 1) {
        throw new DataException(
            "More than %d delete files may apply to one file of this scan"
                .formatted(limits.deleteFiles()),
            "Compact the table, or let the engine plan the scan.");
      }
      List<Found> later = found.subList(found.size() / 2, found.size());
      rest = Optional.of(later.get(0).position());
      later.clear();
      fitting = indexDeletes();
    }
    MoraineDeleteIndex index = fitting.get();
    var page = new Page(table);
    long rows = 0;
    for (Found next : found) {
      if (page.chars() >= limits.chars()) {
        rest = Optional.of(next.position());
        break;
      }
      DataFile file = next.file();
      List<DeleteFile> deletes = index.deletesOf(file);
      Expression residual = pruning.residual(file);
      page.add(withAskedStatistics(file), deletes, residual);
      rows += deletes.isEmpty() ? passingRows(file, residual) : 0;
      if (isEnough(rows)) {
        return page;
      }
    }
    long wanted = token.rows() == 0 ? 0 : token.rows() - rows;
    for (Part part : rest.map(this::divide).orElse(List.of())) {
      page.add(new PlanToken(query, token.fingerprint(), part, wanted));
    }
    return page;
  }

  private Optional<MoraineDeleteIndex> indexDeletes() {
    return new PageDeletes(table, found.stream().map(Found::file).toList(), limits.deleteFiles())
        .index(deleteManifests, io);
  }

  /** Returns where it stopped, unless that is the end. */
  private Optional<Position> gather() {
    Part part = token.part();
    for (int at = part.snapshot(); at < snapshotEnd; at++) {
      Optional<Position> rest = gather(at, at == part.snapshot() ? part : Part.WHOLE);
      if (rest.isPresent()) {
        return rest;
      } else if (isFull() && at + 1 < snapshotEnd) {
        return Optional.of(new Position(at, List.of(), 0));
      }
    }
    return Optional.empty();
  }

  private Optional<Position> gather(int at, Part part) {
    Snapshot snapshot = snapshots.get(at);
    List<ManifestFile> listed = new Manifests(io, table.specsById()).of(snapshot);
    reads++;
    if (!isIncremental()) {
      deleteManifests =
          listed.stream()
              .filter(
                  manifest ->
                      manifest.content() == ManifestContent.DELETES && pruning.mayMatch(manifest))
              .toList();
    }
    List<Integer> wanted =
        IntStream.range(part.manifest(), Math.min(part.manifestEnd(), listed.size()))
            .filter(index -> isWanted(listed.get(index), snapshot))
            .boxed()
            .toList();
    for (int next = 0; next < wanted.size(); next++) {
      var start =
          new Position(
              at,
              wanted.subList(next, wanted.size()),
              wanted.get(next) == part.manifest() ? part.entry() : 0);
      // The first is always read, so that every page gets further.
      Optional<Position> rest =
          next > 0 && isFull() ? Optional.of(start) : gather(listed.get(wanted.get(next)), start);
      if (rest.isPresent()) {
        return rest;
      }
    }
    return Optional.empty();
  }

  private Optional<Position> gather(ManifestFile manifest, Position start) {
    reads++;
    try (CloseableIterable<DataFile> files = open(manifest, snapshots.get(start.snapshot()))) {
      for (DataFile file : files) {
        if (file.pos() < start.entry()) {
          continue;
        }
        var position = new Position(start.snapshot(), start.manifests(), file.pos());
        if (holdsEnough()) {
          return Optional.of(position);
        }
        // Equality deletes are matched against the statistics.
        DataFile copy = deleteManifests.isEmpty() ? withAskedStatistics(file) : file.copy();
        found.add(new Found(copy, position));
        values += VALUES_PER_FILE + (copy.valueCounts() == null ? 0 : copy.valueCounts().size());
        if (token.rows() > 0 && deleteManifests.isEmpty()) {
          sureRows += passingRows(copy, pruning.residual(copy));
        }
      }
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      throw TablePlanner.unreadable(manifest, e);
    }
  }

  private CloseableIterable<DataFile> open(ManifestFile manifest, Snapshot snapshot) {
    ManifestReader<DataFile> reader =
        ManifestFiles.read(manifest, io, table.specsById())
            .filterPartitions(pruning.ofPartitions(manifest))
            .filterRows(pruning.ofStatistics());
    if (deleteManifests.isEmpty() && query.statsFieldIds().isEmpty()) {
      reader = reader.select(WITHOUT_STATISTICS);
    }
    return isIncremental()
        ? MoraineManifestEntries.addedBy(reader, snapshot.snapshotId())
        : MoraineManifestEntries.live(reader);
  }

  private List<Part> divide(Position rest) {
    List<Part> parts = new ArrayList<>();
    List<Integer> manifests = rest.manifests();
    int step = stepFor(manifests.size());
    for (int from = 0; from < manifests.size(); from += step) {
      int last = manifests.get(Math.min(from + step, manifests.size()) - 1);
      parts.add(
          new Part(
              rest.snapshot(),
              rest.snapshot() + 1,
              manifests.get(from),
              last + 1,
              from == 0 ? rest.entry() : 0));
    }
    step = stepFor(snapshotEnd - rest.snapshot() - 1);
    for (int from = rest.snapshot() + 1; from < snapshotEnd; from += step) {
      parts.add(Part.ofSnapshots(from, Math.min(from + step, snapshotEnd)));
    }
    return parts;
  }

  /** A scan that wants few rows goes on in one piece, since each piece would find that many. */
  private int stepFor(int count) {
    return Math.max(1, token.rows() > 0 ? count : (count + FAN_OUT - 1) / FAN_OUT);
  }

  private boolean isWanted(ManifestFile manifest, Snapshot snapshot) {
    return manifest.content() == ManifestContent.DATA
        && (!isIncremental() || Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
        && pruning.mayMatch(manifest);
  }

  private DataFile withAskedStatistics(DataFile file) {
    return query.statsFieldIds().isEmpty()
        ? file.copyWithoutStats()
        : file.copyWithStats(query.statsFieldIds());
  }

  /** Those that certainly pass the filter. */
  private static long passingRows(DataFile file, Expression residual) {
    return residual.op() == Expression.Operation.TRUE ? Math.max(0, file.recordCount()) : 0;
  }

  private boolean isIncremental() {
    return query.afterSnapshotId() != null;
  }

  private boolean isEnough(long rows) {
    return token.rows() > 0 && rows >= token.rows();
  }

  private boolean holdsEnough() {
    return values >= limits.values() || isEnough(sureRows);
  }

  private boolean isFull() {
    return holdsEnough() || reads >= limits.reads();
  }
}
