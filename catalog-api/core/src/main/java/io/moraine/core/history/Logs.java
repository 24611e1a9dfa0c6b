package io.moraine.core.history;

import io.moraine.core.access.Access;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.revision.Sights;
import io.moraine.format.metadata.Totals;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.Graph;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.graph.Vertex;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Commits in the order of their history. */
public final class Logs {
  /** How many commits or changes one page of a filtered log looks at. */
  private static final int MAX_VISITS = 5000;

  private final History history;
  private final Sights sights;

  /** How two commits are related: {@code ahead} counts what only {@code to} has. */
  public record Relation(
      Commit from, Commit to, List<Commit> mergeBases, long ahead, long behind) {}

  /** A table after a commit that changed it. */
  public record TableVersion(Commit commit, Totals totals) {}

  /** Where a walk goes on, and what it leaves out from there. */
  private record Position<K>(List<K> start, List<K> excluded) {}

  public Logs(History history, Revisions revisions) {
    this.history = history;
    this.sights = revisions.sights();
  }

  public Commit commit(Access access, String revision) {
    Sight sight = sights.look(access, revision);
    return sights.shown(sight.scope(), sight.commit());
  }

  public Paging.Result<Commit> of(Access access, String revision, Paging paging) {
    return of(access, revision, LogFilter.NONE, paging);
  }

  public Paging.Result<Commit> of(Access access, String revision, LogFilter filter, Paging paging) {
    Sight sight = sights.look(access, revision);
    Optional<Sight> other =
        Optional.ofNullable(filter.exclude()).map(text -> sights.look(access, text));
    Position<Hash> at =
        resume(paging, Decoder::hash, history::findCommit)
            .orElseGet(
                () ->
                    new Position<>(
                        List.of(sight.commit().id()),
                        other.map(excluded -> excluded.commit().id()).stream().toList()));
    Scope scope = scopeAt(sight, at.start().stream());
    requireInSight(other.orElse(sight), at.excluded().stream());
    Graph.LogPage<Hash, Commit> found =
        walk(
            history.commits(), at, commit -> filter.author().finds(commit.info().author()), paging);
    noteBehind(sight, at.start(), found.rest());
    other.ifPresent(excluded -> noteBehind(excluded, at.excluded(), found.excluded()));
    return page(found, Encoder::hash).map(commit -> sights.shown(scope, commit));
  }

  /** The commits that changed one table or view. No other commit is read. */
  public Paging.Result<Commit> ofTable(Access access, String revision, Name table, Paging paging) {
    return versions(access, revision, table, LogFilter.NONE, paging).map(TableVersion::commit);
  }

  /** Those commits, each with the totals in its change record. No file is read. */
  public Paging.Result<TableVersion> versions(
      Access access, String revision, Name table, LogFilter filter, Paging paging) {
    Sight sight = sights.look(access, revision);
    Lake lake = sight.require(EntryKind.TABLE, table);
    Optional<Sight> other =
        Optional.ofNullable(filter.exclude()).map(text -> sights.look(access, text));
    Optional<Position<UUID>> resumed = resume(paging, Decoder::uuid, history::findChange);
    Scope scope = scopeAt(sight, commitsOf(resumed.map(Position::start).orElse(List.of())));
    requireInSight(
        other.orElse(sight), commitsOf(resumed.map(Position::excluded).orElse(List.of())));
    Position<UUID> at =
        resumed.orElseGet(
            () -> {
              Entry entry = lake.requireTableOrView(table);
              return new Position<>(
                  List.of(entry.change()),
                  other
                      .flatMap(excluded -> excluded.lake().byId(entry.id()))
                      .map(Entry::change)
                      .stream()
                      .toList());
            });
    Predicate<ChangeRecord> wanted =
        change -> filter.author().finds(history.commits().get(change.commit()).info().author());
    return page(walk(history.changes(), at, wanted, paging), Encoder::uuid)
        .map(change -> version(scope, change));
  }

  private TableVersion version(Scope scope, ChangeRecord change) {
    Entry entry = Entry.decode(change.change().value());
    return new TableVersion(
        sights.shown(scope, history.commits().get(change.commit())),
        entry.content() instanceof Content.Metadata metadata && scope.covers(entry)
            ? metadata.totals()
            : Totals.UNKNOWN);
  }

  private Stream<Hash> commitsOf(List<UUID> changes) {
    return changes.stream().map(change -> history.changes().get(change).commit());
  }

  private void noteBehind(Sight sight, List<Hash> start, List<Hash> reached) {
    if (start.stream().allMatch(id -> sights.isBehind(sight, history.commits().get(id)))) {
      sights.noteBehind(sight, reached);
    }
  }

  /** Anyone can write a token, and what a commit excludes tells what it has. */
  private void requireInSight(Sight asked, Stream<Hash> commits) {
    commits.forEach(id -> sights.pinnedScope(asked, history.commits().get(id)));
  }

  private Scope scopeAt(Sight asked, Stream<Hash> commits) {
    return commits
        .map(id -> sights.pinnedScope(asked, history.commits().get(id)))
        .reduce(asked.scope(), Scope::and);
  }

  public Relation relate(Access access, String from, String to) {
    Commit fromCommit = sights.look(access, from).commit();
    Commit toCommit = sights.look(access, to).commit();
    LongAdder behind = new LongAdder();
    LongAdder ahead = new LongAdder();
    List<Commit> bases =
        history
            .commits()
            .compare(
                fromCommit.id(),
                toCommit.id(),
                commit -> behind.increment(),
                commit -> ahead.increment());
    return new Relation(fromCommit, toCommit, bases, ahead.sum(), behind.sum());
  }

  private static <K> Optional<Position<K>> resume(
      Paging paging, Function<Decoder, K> reader, Function<K, Optional<?>> lookUp) {
    Optional<Position<K>> position =
        paging.position(in -> new Position<>(in.list(reader), in.list(reader)));
    if (position.stream()
        .flatMap(at -> Stream.concat(at.start().stream(), at.excluded().stream()))
        .map(lookUp)
        .anyMatch(Optional::isEmpty)) {
      throw Paging.invalidToken();
    }
    return position;
  }

  private static <K extends Comparable<K>, V extends Vertex<K>> Graph.LogPage<K, V> walk(
      Graph<K, V> graph, Position<K> at, Predicate<V> wanted, Paging paging) {
    return graph.log(
        at.start(), at.excluded(), wanted, paging.limit(), Math.max(MAX_VISITS, paging.limit()));
  }

  private static <K, V> Paging.Result<V> page(
      Graph.LogPage<K, V> page, BiConsumer<Encoder, K> writer) {
    return new Paging.Result<>(
        page.items(),
        page.rest().isEmpty()
            ? null
            : Paging.tokenOf(
                new Encoder().list(page.rest(), writer).list(page.excluded(), writer)));
  }
}
