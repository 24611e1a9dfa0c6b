package io.moraine.core.history;

import io.moraine.core.access.Access;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.revision.Sights;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.diff.Definition;
import io.moraine.format.diff.RowCounts;
import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.TableFiles;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.tree.Difference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What differs between two revisions. The cost follows the difference, not the catalog's size. */
public final class Diffs {
  private final History history;
  private final Sights sights;
  private final MetadataFiles files;
  private final TableFiles io;
  private final FileWorkers workers;

  /** A page of differences, and the commits compared. */
  public record Result(Commit from, Commit to, Paging.Result<EntryDelta> page) {}

  private record Pair(Bytes key, @Nullable Entry before, @Nullable Entry after) {}

  private record Position(Hash from, Hash to, Bytes key, boolean skipsDrop) {}

  public Diffs(
      History history,
      Revisions revisions,
      MetadataFiles files,
      TableFiles io,
      FileWorkers workers) {
    this.history = history;
    this.sights = revisions.sights();
    this.files = files;
    this.io = io;
    this.workers = workers;
  }

  /**
   * Of what the caller may read on both sides. A table that was renamed out of that shows as
   * dropped.
   */
  public Result between(Access access, String fromRevision, String toRevision, Paging paging) {
    Optional<Position> position =
        paging.position(in -> new Position(in.hash(), in.hash(), in.bytes(), in.number() == 1));
    Sight fromSight = sights.look(access, fromRevision, position.map(Position::from));
    Sight toSight = sights.look(access, toRevision, position.map(Position::to));
    Scope scope = fromSight.scope().and(toSight.scope());
    Lake from = fromSight.lake();
    Lake to = toSight.lake();
    // A name can show a drop and then an addition, and a page can end between the two.
    Stream<Pair> pairs =
        from.changedNames(to, position.map(Position::key).orElse(Bytes.EMPTY))
            .flatMap(difference -> pairsAt(difference, from, to, scope))
            .dropWhile(
                pair ->
                    pair.after() == null
                        && position
                            .filter(start -> start.skipsDrop() && start.key().equals(pair.key()))
                            .isPresent());
    Paging.Result<Pair> page =
        paging.take(
            pairs,
            pair ->
                new Encoder()
                    .hash(from.commit().id())
                    .hash(to.commit().id())
                    .bytes(pair.key())
                    .number(pair.after() == null ? 0 : 1));
    return new Result(
        from.commit(),
        to.commit(),
        new Paging.Result<>(workers.map(page.items(), this::describe), page.nextToken()));
  }

  /** What happened to the tables or views that have this name in either revision. */
  public Result ofTable(Access access, String fromRevision, String toRevision, Name table) {
    Sight fromSight = sights.look(access, fromRevision);
    Sight toSight = sights.look(access, toRevision);
    Scope scope = fromSight.scope().and(toSight.scope());
    Lake from = fromSight.require(EntryKind.TABLE, table);
    Lake to = toSight.require(EntryKind.TABLE, table);
    List<Entry> named =
        Stream.of(from, to)
            .flatMap(lake -> lake.occupant(EntryKind.TABLE, table).stream())
            .toList();
    if (named.isEmpty()) {
      throw to.notFound(table);
    }
    List<EntryDelta> deltas =
        named.stream()
            .map(Entry::id)
            .distinct()
            .map(
                id ->
                    new Pair(
                        Bytes.EMPTY,
                        from.liveById(id).filter(scope::covers).orElse(null),
                        to.liveById(id).filter(scope::covers).orElse(null)))
            .filter(this::differs)
            .map(this::describe)
            .toList();
    return new Result(from.commit(), to.commit(), new Paging.Result<>(deltas, null));
  }

  /** A renamed entry is reported once, under its new name. */
  private Stream<Pair> pairsAt(Difference difference, Lake from, Lake to, Scope scope) {
    Entry before = shown(difference.before(), scope);
    Entry after = shown(difference.after(), scope);
    List<Pair> pairs = new ArrayList<>();
    if (before != null && after != null && before.id().equals(after.id())) {
      pairs.add(new Pair(difference.key(), before, after));
    } else {
      if (before != null && to.liveById(before.id()).filter(scope::covers).isEmpty()) {
        pairs.add(new Pair(difference.key(), before, null));
      }
      if (after != null) {
        pairs.add(
            new Pair(
                difference.key(),
                from.liveById(after.id()).filter(scope::covers).orElse(null),
                after));
      }
    }
    return pairs.stream().filter(this::differs);
  }

  private static @Nullable Entry shown(@Nullable Bytes stored, Scope scope) {
    return Optional.ofNullable(stored).map(Entry::decode).filter(scope::covers).orElse(null);
  }

  private boolean differs(Pair pair) {
    return pair.before() == null
        || pair.after() == null
        || !(pair.before().isSameStateAs(pair.after())
            || Divergence.isNone(pair.before(), pair.after(), history));
  }

  /** One unreadable table does not hide what happened to the others. */
  private EntryDelta describe(Pair pair) {
    try {
      Optional<TableMetadata> before = table(pair.before());
      Optional<TableMetadata> after = table(pair.after());
      RowCounts rows = RowCounts.NONE;
      String warning = null;
      try {
        rows =
            RowCounts.between(
                before.orElse(null),
                after.orElse(null),
                io.of(before.orElse(null), after.orElse(null)));
      } catch (WarehouseException e) {
        warning = "Rows and files are not counted. " + e.getMessage();
      }
      return new EntryDelta(
          pair.before(),
          pair.after(),
          definition(pair.before()),
          definition(pair.after()),
          snapshotsOnlyIn(after, before),
          snapshotsOnlyIn(before, after).size(),
          rows,
          warning);
    } catch (WarehouseException | DamagedFileException | LocationRefusedException e) {
      return new EntryDelta(
          pair.before(),
          pair.after(),
          Definition.NONE,
          Definition.NONE,
          List.of(),
          0,
          RowCounts.NONE,
          e.getMessage());
    }
  }

  private Optional<TableMetadata> table(@Nullable Entry entry) {
    return Optional.ofNullable(entry)
        .filter(found -> found.kind() == EntryKind.TABLE)
        .map(found -> files.table(found.metadataLocation()).metadata());
  }

  private Definition definition(@Nullable Entry entry) {
    if (entry == null) {
      return Definition.NONE;
    }
    return switch (entry.kind()) {
      case NAMESPACE -> Definition.ofProperties(entry.properties());
      case TABLE -> Definition.of(files.table(entry.metadataLocation()).metadata());
      case VIEW -> Definition.of(files.view(entry.metadataLocation()).metadata());
    };
  }

  private static List<Snapshot> snapshotsOnlyIn(
      Optional<TableMetadata> table, Optional<TableMetadata> other) {
    List<Snapshot> snapshots =
        new ArrayList<>(table.map(TableMetadata::snapshots).orElse(List.of()));
    other.ifPresent(
        metadata ->
            snapshots.removeIf(snapshot -> metadata.snapshot(snapshot.snapshotId()) != null));
    Collections.reverse(snapshots);
    return snapshots;
  }
}
