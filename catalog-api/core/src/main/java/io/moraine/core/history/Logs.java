package io.moraine.core.history;

import io.moraine.core.entry.Name;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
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

/** Commits in the order of their history. */
public final class Logs {
  private final History history;
  private final Revisions revisions;

  /** How two commits are related: {@code ahead} counts what only {@code to} has. */
  public record Relation(
      Commit from, Commit to, List<Commit> mergeBases, long ahead, long behind) {}

  public Logs(History history, Revisions revisions) {
    this.history = history;
    this.revisions = revisions;
  }

  public Paging.Result<Commit> of(String revision, Paging paging) {
    List<Hash> start =
        resume(paging, Decoder::hash, history::findCommit)
            .orElseGet(() -> List.of(revisions.resolve(revision).commit().id()));
    return page(history.commits().log(start, paging.limit()), Encoder::hash);
  }

  /** The commits that changed one table or view. No other commit is read. */
  public Paging.Result<Commit> ofTable(String revision, Name table, Paging paging) {
    List<UUID> start =
        resume(paging, Decoder::uuid, history::findChange)
            .orElseGet(() -> List.of(revisions.lake(revision).requireTableOrView(table).change()));
    return page(history.changes().log(start, paging.limit()), Encoder::uuid)
        .map(change -> history.commits().get(change.commit()));
  }

  public Relation relate(String from, String to) {
    Commit fromCommit = revisions.resolve(from).commit();
    Commit toCommit = revisions.resolve(to).commit();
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
