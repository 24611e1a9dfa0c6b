package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Scans;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes as they are stored, past the cache.
 *
 * <p>A commit can at any time build a node that equals an unused one. So a node is deleted in two
 * steps. First its value gets a mark, which any commit that writes it again takes off. Then the
 * caller looks at the commits that came before the mark, and what is still unused and marked goes.
 */
public final class StoredNodes {
  /** No node starts with it, as no format has version 0. */
  private static final Bytes MARK = Bytes.wrap(new byte[] {0});

  private final Storage storage;

  public StoredNodes(Storage storage) {
    this.storage = storage;
  }

  /** The bytes that a stored value's hash is of. */
  public static Bytes unmarked(Bytes stored) {
    return stored.startsWith(MARK)
        ? Bytes.wrap(Arrays.copyOfRange(stored.array(), MARK.length(), stored.length()))
        : stored;
  }

  /** Passes on a tree's entries, but for those below a node that is not to be entered. */
  public void walk(Hash root, Predicate<Hash> enters, Consumer<KeyValue> onEntry) {
    if (root.equals(Trees.EMPTY_ROOT) || !enters.test(root)) {
      return;
    }
    Bytes stored = storage.get(Space.NODES, root.bytes());
    if (stored == null || !Hash.of(unmarked(stored)).equals(root)) {
      throw new CorruptRecordException(
          "The tree node %s is %s".formatted(root, stored == null ? "missing" : "damaged"));
    }
    Node node = Node.decode(unmarked(stored));
    if (node.isLeaf()) {
      node.entries().forEach(onEntry);
    } else {
      IntStream.range(0, node.entries().size()).forEach(i -> walk(node.child(i), enters, onEntry));
    }
  }

  public long count(Predicate<Hash> isUnused) {
    return find(isUnused).count();
  }

  public long mark(Predicate<Hash> isUnused) {
    return Scans.inBatches(
        find(isUnused),
        nodes ->
            storage.publish(
                List.of(),
                nodes.stream()
                    .map(
                        node ->
                            new Write(
                                Space.NODES,
                                node.key(),
                                new Encoder().raw(MARK).raw(unmarked(node.value())).toBytes()))
                    .toList()));
  }

  /** The predicate must know of every commit that was stored before {@link #mark} returned. */
  public long deleteMarked(Predicate<Hash> isUnused) {
    LongAdder deleted = new LongAdder();
    Scans.inBatches(
        find(isUnused).filter(node -> node.value().startsWith(MARK)),
        nodes -> {
          // If one was written again just now, the others wait for the next time.
          if (storage.publish(
              nodes.stream()
                  .map(node -> new Expectation(Space.NODES, node.key(), node.value()))
                  .toList(),
              nodes.stream().map(node -> new Write(Space.NODES, node.key(), null)).toList())) {
            deleted.add(nodes.size());
          }
        });
    return deleted.sum();
  }

  private Stream<KeyValue> find(Predicate<Hash> wanted) {
    return Scans.of(storage, Space.NODES, Bytes.EMPTY)
        .filter(node -> wanted.test(new Hash(node.key())));
  }
}
