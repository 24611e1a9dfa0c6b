package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One immutable sorted map. Its streams are lazy, and read only the nodes that they reach. */
public final class Tree {
  private final Hash root;
  private final Function<Hash, Node> nodes;

  Tree(Hash root, Function<Hash, Node> nodes) {
    this.root = root;
    this.nodes = nodes;
  }

  public Hash root() {
    return root;
  }

  /** The number of nodes from the root to a leaf. */
  public int height() {
    return nodes.apply(root).level() + 1;
  }

  public @Nullable Bytes get(Bytes key) {
    Node node = nodes.apply(root);
    while (true) {
      int index = node.ceilingIndex(key);
      if (index == node.entries().size()) {
        return null;
      }
      if (node.isLeaf()) {
        KeyValue entry = node.entries().get(index);
        return entry.key().equals(key) ? entry.value() : null;
      }
      node = nodes.apply(node.child(index));
    }
  }

  /** The entries whose keys start with the prefix, from a key on, in order. */
  public Stream<KeyValue> scan(Bytes prefix, Bytes from) {
    Cursor cursor = new Cursor(root, nodes, from.compareTo(prefix) > 0 ? from : prefix);
    return untilEmpty(cursor::nextEntry).takeWhile(entry -> entry.key().startsWith(prefix));
  }

  /** The keys, from one on and in order, at which the other tree differs from this one. */
  public Stream<Difference> diff(Tree other, Bytes from) {
    if (root.equals(other.root)) {
      return Stream.empty();
    }
    Cursor before = new Cursor(root, nodes, from);
    Cursor after = new Cursor(other.root, other.nodes, from);
    return untilEmpty(() -> nextDifference(before, after));
  }

  private static Optional<Difference> nextDifference(Cursor before, Cursor after) {
    while (!before.isDone() || !after.isDone()) {
      int level = Math.max(before.level(), after.level());
      if (before.level() == after.level() && before.peek().equals(after.peek())) {
        before.skip();
        after.skip();
      } else if (level > 0) {
        before.descendFrom(level);
        after.descendFrom(level);
      } else {
        int order =
            before.isDone()
                ? 1
                : after.isDone() ? -1 : before.peek().key().compareTo(after.peek().key());
        Bytes key = (order <= 0 ? before : after).peek().key();
        return Optional.of(
            new Difference(
                key,
                order <= 0 ? before.skip().value() : null,
                order >= 0 ? after.skip().value() : null));
      }
    }
    return Optional.empty();
  }

  private static <T> Stream<T> untilEmpty(Supplier<Optional<T>> next) {
    return Stream.iterate(next.get(), Optional::isPresent, previous -> next.get())
        .map(Optional::orElseThrow);
  }
}
