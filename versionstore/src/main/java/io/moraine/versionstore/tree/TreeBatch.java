package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** New trees that can be read and edited further before they are stored. For one thread. */
public final class TreeBatch {
  private final Trees trees;
  private final Map<Hash, Node> nodes = new HashMap<>();
  private final Map<Hash, Bytes> unstored = new HashMap<>();
  private final Set<Node> replaced = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Hash> roots = new ArrayList<>();

  TreeBatch(Trees trees) {
    this.trees = trees;
  }

  public Tree at(Hash root) {
    return new Tree(root, this::load);
  }

  /** Returns the root of the edited tree. Of several edits of one key, the last holds. */
  public Hash apply(Hash root, List<Edit> edits) {
    if (edits.isEmpty()) {
      return root;
    }
    NavigableMap<Bytes, Edit> pending = new TreeMap<>();
    edits.forEach(edit -> pending.put(edit.key(), edit));
    Node oldRoot = load(root);
    NavigableMap<Bytes, Edit> levelEdits = pending;
    for (int level = 0; level <= oldRoot.level(); level++) {
      levelEdits = rewriteLevel(oldRoot, level, levelEdits);
    }
    List<KeyValue> top = new ArrayList<>();
    levelEdits.values().forEach(edit -> insert(edit, top::add));
    Hash newRoot = collapse(buildAbove(top, oldRoot.level() + 1));
    roots.add(newRoot);
    return newRoot;
  }

  /** The new nodes of every tree that {@link #apply} returned. */
  public List<Write> writes() {
    return newNodesOf(roots).entrySet().stream()
        .map(node -> new Write(Space.NODES, node.getKey().bytes(), node.getValue()))
        .toList();
  }

  /** Caches the last tree's new nodes, once {@link #writes} are stored. Few read the others. */
  public void markStored() {
    if (!roots.isEmpty()) {
      newNodesOf(List.of(roots.get(roots.size() - 1)))
          .keySet()
          .forEach(hash -> trees.remember(hash, load(hash)));
    }
    unstored.clear();
  }

  /**
   * Takes the nodes that the edits replaced out of the cache. On a busy branch they would fill it,
   * and having been read often, they would keep their successors out.
   */
  public void forgetReplaced() {
    nodes.forEach(
        (hash, node) -> {
          if (replaced.contains(node)) {
            trees.forget(hash);
          }
        });
  }

  private Map<Hash, Bytes> newNodesOf(List<Hash> wanted) {
    Map<Hash, Bytes> found = new LinkedHashMap<>();
    Deque<Hash> toVisit = new ArrayDeque<>(wanted);
    while (!toVisit.isEmpty()) {
      Hash hash = toVisit.pop();
      Bytes bytes = unstored.get(hash);
      if (bytes != null && found.put(hash, bytes) == null) {
        Node node = load(hash);
        for (int i = 0; !node.isLeaf() && i < node.entries().size(); i++) {
          toVisit.push(node.child(i));
        }
      }
    }
    return found;
  }

  /** Cuts anew the nodes of one level that the edits touch, and returns their parents' edits. */
  private NavigableMap<Bytes, Edit> rewriteLevel(
      Node root, int level, NavigableMap<Bytes, Edit> edits) {
    NavigableMap<Bytes, Edit> parentEdits = new TreeMap<>();
    Chunker chunker = new Chunker(level);
    Bytes position = edits.firstKey();
    while (true) {
      Node node = nodeAt(root, level, position);
      replaced.add(node);
      boolean isLast = node.entries().isEmpty() || node.lastKey().equals(root.lastKey());
      interleave(node, isLast ? edits : edits.headMap(node.lastKey(), true), chunker);
      if (!node.entries().isEmpty()) {
        parentEdits.put(node.lastKey(), new Edit(node.lastKey(), null));
      }
      // Where a new cut meets an old one, the old nodes are right again up to the next edit.
      if (isLast || (chunker.isAtCut() && edits.isEmpty())) {
        break;
      }
      position = chunker.isAtCut() ? edits.firstKey() : node.lastKey().successor();
    }
    for (Node node : chunker.finish()) {
      parentEdits.put(node.lastKey(), new Edit(node.lastKey(), add(node).bytes()));
    }
    return parentEdits;
  }

  /** Feeds the chunker a node's entries as edited, and uses up those edits. */
  private static void interleave(Node node, NavigableMap<Bytes, Edit> edits, Chunker chunker) {
    List<KeyValue> entries = node.entries();
    int next = 0;
    for (Edit edit : edits.values()) {
      int index = node.ceilingIndex(edit.key());
      entries.subList(next, index).forEach(chunker::add);
      next =
          index < entries.size() && entries.get(index).key().equals(edit.key()) ? index + 1 : index;
      insert(edit, chunker::add);
    }
    entries.subList(next, entries.size()).forEach(chunker::add);
    edits.clear();
  }

  private static void insert(Edit edit, Consumer<KeyValue> into) {
    Bytes value = edit.value();
    if (value != null) {
      into.accept(new KeyValue(edit.key(), value));
    }
  }

  /** The node of a level into which a key falls; the last one for a key past the end. */
  private Node nodeAt(Node root, int level, Bytes key) {
    Node node = root;
    while (node.level() > level) {
      node = load(node.child(Math.min(node.ceilingIndex(key), node.entries().size() - 1)));
    }
    return node;
  }

  private Hash buildAbove(List<KeyValue> children, int level) {
    if (children.size() <= 1) {
      return children.isEmpty() ? Trees.EMPTY_ROOT : new Hash(children.get(0).value());
    }
    Chunker chunker = new Chunker(level);
    children.forEach(chunker::add);
    return buildAbove(
        chunker.finish().stream()
            .map(node -> new KeyValue(node.lastKey(), add(node).bytes()))
            .toList(),
        level + 1);
  }

  private Hash collapse(Hash root) {
    Node node = load(root);
    return !node.isLeaf() && node.entries().size() == 1 ? collapse(node.child(0)) : root;
  }

  private Hash add(Node node) {
    Bytes bytes = node.encode();
    Hash hash = Hash.of(bytes);
    nodes.put(hash, node);
    unstored.put(hash, bytes);
    return hash;
  }

  private Node load(Hash hash) {
    return nodes.computeIfAbsent(hash, trees::load);
  }
}
