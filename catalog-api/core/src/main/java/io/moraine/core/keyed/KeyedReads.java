package io.moraine.core.keyed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.core.access.Scope;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.history.Divergence;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.table.ClientFiles;
import io.moraine.core.write.FileWorkers;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads by key, of what the caller may see. A page is full unless it is the last, since clients
 * take an empty page for the end.
 */
public final class KeyedReads {
  private final History history;
  private final Revisions revisions;
  private final ClientFiles files;
  private final FileWorkers workers;

  /** A page, and the commit that it and all later pages are of. */
  public record Listing(Place place, Paging.Result<Entry> page) {}

  /** What one key held before and after; null for nothing. */
  public record Change(Name key, @Nullable Entry from, @Nullable Entry to) {}

  /** A page of changes, and the commits compared. */
  public record Diff(Place from, Place to, Paging.Result<Change> page) {}

  private record Position(Hash from, Hash to, Bytes key) {}

  public KeyedReads(History history, Revisions revisions, ClientFiles files, FileWorkers workers) {
    this.history = history;
    this.revisions = revisions;
    this.files = files;
    this.workers = workers;
  }

  public Listing entries(Place asked, Predicate<Entry> wanted, Paging paging) {
    Optional<Map.Entry<Hash, Bytes>> position =
        paging.position(in -> Map.entry(in.hash(), in.bytes()));
    Place place = pinned(asked, position.map(Map.Entry::getKey));
    Stream<Entry> entries =
        place
            .sight()
            .lake()
            .descendants(Name.TOP, position.map(Map.Entry::getValue).orElse(Bytes.EMPTY))
            .filter(place.sight().scope()::lists)
            .filter(wanted);
    return new Listing(
        place,
        paging.take(entries, entry -> new Encoder().hash(place.commit()).bytes(entry.nameKey())));
  }

  /**
   * The entries of those keys that hold one. Any key that is out of the caller's reach is denied.
   */
  public List<Entry> find(Place place, List<Name> keys) {
    Sight sight = place.sight();
    for (Name key : keys) {
      if (!sight.scope().leadsThrough(key)) {
        throw sight.denial(Place.namespaceOf(key));
      }
    }
    return keys.stream()
        .distinct()
        .flatMap(key -> Place.holder(sight.lake(), key, sight.scope()).stream())
        .toList();
  }

  /** In the same order. A table that can be committed to comes as a writer needs it. */
  public List<Value> values(Place place, List<Entry> entries) {
    Ref ref = place.ref();
    Optional<Lake> head =
        ref != null && ref.kind() == Ref.Kind.BRANCH
            ? Optional.of(revisions.head(ref))
            : Optional.empty();
    return workers.map(
        entries,
        entry -> {
          if (entry.kind() == EntryKind.NAMESPACE) {
            // One that only lies on the way to what the caller may read shows no properties.
            return new Value.Namespace(
                entry.id(), place.sight().scope().covers(entry) ? entry.properties() : Map.of());
          }
          boolean isCurrent =
              head.flatMap(lake -> lake.liveById(entry.id()))
                  .filter(entry::isSameStateAs)
                  .isPresent();
          return new Value.Relation(
              entry.kind(), entry.id(), isCurrent ? files.served(entry) : files.stored(entry));
        });
  }

  /** The values on both sides of changes. */
  public Map<Entry, Value> valuesOf(List<Change> changes) {
    List<Entry> entries =
        changes.stream()
            .flatMap(change -> Stream.of(change.from(), change.to()))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    Iterator<Value> values =
        workers
            .<Entry, Value>map(
                entries,
                entry ->
                    entry.kind() == EntryKind.NAMESPACE
                        ? new Value.Namespace(entry.id(), entry.properties())
                        : new Value.Relation(entry.kind(), entry.id(), files.stored(entry)))
            .iterator();
    Map<Entry, Value> byEntry = new HashMap<>();
    entries.forEach(entry -> byEntry.put(entry, values.next()));
    return byEntry;
  }

  /** Leaves out a table whose versions hold the same changes, as they do after a merge. */
  public Diff diff(Place askedFrom, Place askedTo, Predicate<Name> wanted, Paging paging) {
    Optional<Position> position =
        paging.position(in -> new Position(in.hash(), in.hash(), in.bytes()));
    Place from = pinned(askedFrom, position.map(Position::from));
    Place to = pinned(askedTo, position.map(Position::to));
    Stream<Change> changes =
        changes(
                from.sight().lake(),
                to.sight().lake(),
                from.sight().scope().and(to.sight().scope()),
                position.map(Position::key).orElse(Bytes.EMPTY))
            .filter(change -> wanted.test(change.key()) && !isMerged(change));
    return new Diff(
        from,
        to,
        paging.take(
            changes,
            change ->
                new Encoder()
                    .hash(from.commit())
                    .hash(to.commit())
                    .bytes(requireNonNullElse(change.to(), change.from()).nameKey())));
  }

  private boolean isMerged(Change change) {
    return change.from() != null
        && change.to() != null
        && change.from().id().equals(change.to().id())
        && Divergence.isNone(change.from(), change.to(), history);
  }

  /**
   * The commits along first parents, which are the states that the ref itself went through. The
   * catalog's first commit is left out: to Nessie it is the beginning, and no commit.
   *
   * @param oldest where to end
   */
  public Paging.Result<Commit> log(
      Place place, Optional<Commit> oldest, Predicate<Commit> wanted, Paging paging) {
    Sight sight = place.sight();
    Commit start =
        paging
            .position(Decoder::hash)
            .map(
                id ->
                    history
                        .findCommit(id)
                        .filter(commit -> revisions.sights().isBehind(sight, commit))
                        .orElseThrow(Paging::invalidToken))
            .orElse(sight.commit());
    long lowest = oldest.map(Commit::generation).orElse(0L);
    Stream<Commit> commits =
        Stream.iterate(
            start,
            commit -> !commit.parents().isEmpty() && commit.generation() >= lowest,
            commit -> revisions.commit(commit.parents().get(0)));
    return paging.take(
        commits.map(commit -> revisions.sights().shown(sight.scope(), commit)).filter(wanted),
        commit -> new Encoder().hash(commit.id()));
  }

  /** What a commit of a place's log did; empty if that is past retention. */
  public Optional<List<Change>> changesOf(Place place, Commit commit) {
    Hash parent = commit.parents().get(0);
    if (revisions.fence().isExpired(commit.id()) || revisions.fence().isExpired(parent)) {
      return Optional.empty();
    }
    return Optional.of(
        changes(
                revisions.lake(parent),
                revisions.lake(commit.id()),
                place.sight().scope(),
                Bytes.EMPTY)
            .toList());
  }

  static Stream<Change> changes(Lake from, Lake to, Scope scope, Bytes start) {
    return from.changedNames(to, start)
        .flatMap(
            difference -> {
              Entry before = difference.before() == null ? null : Entry.decode(difference.before());
              Entry after = difference.after() == null ? null : Entry.decode(difference.after());
              Entry either = after != null ? after : requireNonNull(before);
              return scope.covers(either) && !isSame(before, after)
                  ? Stream.of(new Change(either.name(), before, after))
                  : Stream.empty();
            });
  }

  /** Not by change record: a client loads a table again only if its location has changed. */
  static boolean isSame(@Nullable Entry one, @Nullable Entry other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    return one.id().equals(other.id()) && one.content().equals(other.content());
  }

  private Place pinned(Place asked, Optional<Hash> commit) {
    return commit
        .map(id -> new Place(asked.ref(), revisions.sights().pinned(asked.sight(), id)))
        .orElse(asked);
  }
}
