package io.moraine.core.history;

import io.moraine.core.access.Access;
import io.moraine.core.access.Scope;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.revision.Sights;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.Graph;
import io.moraine.versionstore.graph.History;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Commits in the order of their history. */
public final class Logs {
  private final History history;
  private final Sights sights;

  /** How two commits are related: {@code ahead} counts what only {@code to} has. */
  public record Relation(
      Commit from, Commit to, List<Commit> mergeBases, long ahead, long behind) {}

  public Logs(History history, Revisions revisions) {
    this.history = history;
    this.sights = revisions.sights();
  }

  public Commit commit(Access access, String revision) {
    Sight sight = sights.look(access, revision);
    return sights.shown(sight.scope(), sight.commit());
  }

  public Paging.Result<Commit> of(Access access, String revision, Paging paging) {
    Sight sight = sights.look(access, revision);
    List<Hash> start =
        resume(paging, Decoder::hash, history::findCommit)
            .orElseGet(() -> List.of(sight.commit().id()));
    Scope scope = scopeAt(sight, start.stream());
    Graph.LogPage<Hash, Commit> found = history.commits().log(start, paging.limit());
    if (start.stream().allMatch(id -> sights.isBehind(sight, history.commits().get(id)))) {
      sights.noteBehind(sight, found.rest());
    }
    return page(found, Encoder::hash).map(commit -> sights.shown(scope, commit));
  }

  /** The commits that changed one table or view. No other commit is read. */
  public Paging.Result<Commit> ofTable(Access access, String revision, Name table, Paging paging) {
    Sight sight = sights.look(access, revision);
    Lake lake = sight.require(EntryKind.TABLE, table);
    Optional<List<UUID>> resumed = resume(paging, Decoder::uuid, history::findChange);
    Scope scope =
        scopeAt(
            sight,
            resumed.stream()
                .flatMap(List::stream)
                .map(change -> history.changes().get(change).commit()));
    List<UUID> start = resumed.orElseGet(() -> List.of(lake.requireTableOrView(table).change()));
    return page(history.changes().log(start, paging.limit()), Encoder::uuid)
        .map(change -> sights.shown(scope, history.commits().get(change.commit())));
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

  private static <K> Optional<List<K>> resume(
      Paging paging, Function<Decoder, K> reader, Function<K, Optional<?>> lookUp) {
    Optional<List<K>> ids = paging.position(in -> in.list(reader));
    if (ids.isPresent() && ids.get().stream().map(lookUp).anyMatch(Optional::isEmpty)) {
      throw Paging.invalidToken();
    }
    return ids;
  }

  private static <K, V> Paging.Result<V> page(
      Graph.LogPage<K, V> page, BiConsumer<Encoder, K> writer) {
    return new Paging.Result<>(
        page.items(),
        page.rest().isEmpty() ? null : Paging.tokenOf(new Encoder().list(page.rest(), writer)));
  }
}
