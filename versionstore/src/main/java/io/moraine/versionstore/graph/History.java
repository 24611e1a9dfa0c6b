package io.moraine.versionstore.graph;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.stats.CacheStats;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.Scans;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The stored commits and change records. */
public final class History {
  private final Storage storage;
  private final Cache<Hash, Commit> cache;
  private final Graph<Hash, Commit> commits = new Graph<>(this::commit);
  private final Graph<UUID, ChangeRecord> changes = new Graph<>(this::change);

  public History(Storage storage, long cacheBytes) {
    this.storage = storage;
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(cacheBytes)
            .weigher((Hash id, Commit commit) -> commit.heapBytes())
            .executor(Runnable::run)
            .recordStats()
            .build();
  }

  private History(Storage storage, Cache<Hash, Commit> cache) {
    this.storage = storage;
    this.cache = cache;
  }

  /** The same history and cache, through another view of the same records. */
  public History on(Storage view) {
    return new History(view, cache);
  }

  public Graph<Hash, Commit> commits() {
    return commits;
  }

  public Graph<UUID, ChangeRecord> changes() {
    return changes;
  }

  /** Up to {@code limit} commits whose ids start with these lower-case hexadecimal digits. */
  public List<Commit> commitsStartingWith(String digits, int limit) {
    HexFormat hex = HexFormat.of();
    Bytes wholeBytes = Bytes.wrap(hex.parseHex(digits, 0, digits.length() & ~1));
    Bytes from = digits.length() % 2 == 0 ? wholeBytes : Bytes.wrap(hex.parseHex(digits + "0"));
    return storage.scan(Space.COMMITS, wholeBytes, from, limit).stream()
        .filter(found -> found.key().toString().startsWith(digits))
        .map(found -> Commit.decode(new Hash(found.key()), found.value()))
        .toList();
  }

  /** For ids that came from outside, where {@link #commits} would take absence for damage. */
  public Optional<Commit> findCommit(Hash id) {
    // Another server's garbage collection may have deleted what this one has cached.
    if (storage.isShared() && storage.get(Space.COMMITS, id.bytes()) == null) {
      return Optional.empty();
    }
    return cachedOrStored(id);
  }

  public CacheStats cacheStats() {
    return cache.stats();
  }

  private Optional<Commit> cachedOrStored(Hash id) {
    Commit commit = cache.getIfPresent(id);
    if (commit == null) {
      Bytes bytes = storage.get(Space.COMMITS, id.bytes());
      if (bytes == null) {
        return Optional.empty();
      }
      commit = Commit.decode(id, bytes);
      cache.put(id, commit);
    }
    return Optional.of(commit);
  }

  public Optional<ChangeRecord> findChange(UUID id) {
    return Optional.ofNullable(storage.get(Space.CHANGES, ChangeRecord.key(id)))
        .map(bytes -> ChangeRecord.decode(id, bytes));
  }

  /** Every stored commit, in no useful order, past the cache. */
  public Stream<Commit> allCommits() {
    return Scans.of(storage, Space.COMMITS, Bytes.EMPTY)
        .map(stored -> Commit.decode(new Hash(stored.key()), stored.value()));
  }

  public Stream<ChangeRecord> allChanges() {
    return Scans.of(storage, Space.CHANGES, Bytes.EMPTY)
        .map(
            stored ->
                ChangeRecord.decode(
                    new Decoder(stored.key(), "change key").uuid(), stored.value()));
  }

  /** For commits that nothing reaches or can come to reach. */
  public void deleteCommits(List<Hash> ids) {
    storage.publish(
        List.of(), ids.stream().map(id -> new Write(Space.COMMITS, id.bytes(), null)).toList());
    cache.invalidateAll(ids);
  }

  /** For the changes of such commits. */
  public void deleteChanges(List<UUID> ids) {
    storage.publish(
        List.of(),
        ids.stream().map(id -> new Write(Space.CHANGES, ChangeRecord.key(id), null)).toList());
  }

  private Commit commit(Hash id) {
    return cachedOrStored(id)
        .orElseThrow(() -> new CorruptRecordException("The commit %s is missing".formatted(id)));
  }

  private ChangeRecord change(UUID id) {
    return findChange(id)
        .orElseThrow(
            () -> new CorruptRecordException("The change record %s is missing".formatted(id)));
  }
}
