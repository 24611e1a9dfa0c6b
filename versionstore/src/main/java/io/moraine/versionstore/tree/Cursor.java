package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;

/**
 * A position in a tree. What comes next is an entry of a leaf or a whole subtree, which can be
 * skipped without being read.
 */
final class Cursor {
  private final Function<Hash, Node> nodes;
  private final Bytes from;
  private final Deque<Frame> path = new ArrayDeque<>();

  Cursor(Hash root, Function<Hash, Node> nodes, Bytes from) {
    this.nodes = nodes;
    this.from = from;
    enter(root);
  }

  boolean isDone() {
    return path.isEmpty();
  }

  /** 0 before an entry, more before a subtree, and -1 at the end. */
  int level() {
    return isDone() ? -1 : path.getLast().node.level();
  }

  KeyValue peek() {
    Frame frame = path.getLast();
    return frame.node.entries().get(frame.index);
  }

  KeyValue skip() {
    KeyValue skipped = peek();
    Frame frame = path.getLast();
    if (++frame.index == frame.node.entries().size()) {
      path.removeLast();
    }
    return skipped;
  }

  /** Opens the next subtree if the cursor is at this inner level. */
  void descendFrom(int level) {
    if (level() == level) {
      enter(new Hash(skip().value()));
    }
  }

  Optional<KeyValue> nextEntry() {
    while (level() > 0) {
      descendFrom(level());
    }
    return isDone() ? Optional.empty() : Optional.of(skip());
  }

  private void enter(Hash hash) {
    Node node = nodes.apply(hash);
    int index = node.ceilingIndex(from);
    if (index < node.entries().size()) {
      path.addLast(new Frame(node, index));
    }
  }

  private static final class Frame {
    private final Node node;
    private int index;

    Frame(Node node, int index) {
      this.node = node;
      this.index = index;
    }
  }
}
