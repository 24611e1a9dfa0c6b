package io.moraine.versionstore.tree;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.stats.CacheStats;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;

/** The stored trees, behind a cache of nodes. */
public final class Trees {
  /** The root of the empty tree, which needs no record. */
  public static final Hash EMPTY_ROOT = Hash.of(Node.EMPTY.encode());

  private final Storage storage;
  private final Cache<Hash, Node> cache;

  public Trees(Storage storage, long cacheBytes) {
    this.storage = storage;
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(cacheBytes)
            .weigher((Hash hash, Node node) -> node.heapBytes())
            .executor(Runnable::run)
            .recordStats()
            .build();
  }

  public Tree at(Hash root) {
    return new Tree(root, this::load);
  }

  /** Starts edits whose nodes are to be stored in one write. */
  public TreeBatch newBatch() {
    return new TreeBatch(this);
  }

  public CacheStats cacheStats() {
    return cache.stats();
  }

  Node load(Hash hash) {
    if (hash.equals(EMPTY_ROOT)) {
      return Node.EMPTY;
    }
    Node node = cache.getIfPresent(hash);
    if (node == null) {
      Bytes bytes = storage.get(Space.NODES, hash.bytes());
      if (bytes == null) {
        throw new CorruptRecordException("The tree node %s is missing".formatted(hash));
      }
      node = Node.decode(StoredNodes.unmarked(bytes));
      cache.put(hash, node);
    }
    return node;
  }

  void forget(Hash hash) {
    cache.invalidate(hash);
  }

  void remember(Hash hash, Node node) {
    cache.put(hash, node);
  }
}
