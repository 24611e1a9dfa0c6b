package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The few commits of a long history that merging needs: the heads, and the best common ancestors of
 * any of the commits that are kept.
 */
final class ForkGraph {
  private final Map<String, List<String>> parents;

  /** Every commit comes after all its children. */
  private final List<String> order = new ArrayList<>();

  private final Map<String, Integer> kept = new HashMap<>();

  /** For each commit, the kept ones that are it or descend from it. */
  private final Map<String, BitSet> reachedBy = new HashMap<>();

  /** A kept commit, with its nearest kept ancestors in the order of its parents. */
  record Node(String id, List<String> parents) {}

  private ForkGraph(Map<String, List<String>> parents) {
    this.parents = parents;
  }

  /**
   * The kept commits, each after its ancestors. Those without parents are always among them.
   *
   * @param parents of every commit that a head reaches, and of no other
   */
  static List<Node> of(Map<String, List<String>> parents, Collection<String> heads) {
    var graph = new ForkGraph(parents);
    graph.sort(heads);
    heads.forEach(graph::keep);
    graph.order.stream().filter(id -> graph.parentsOf(id).isEmpty()).forEach(graph::keep);
    graph.keepForks();
    return graph.nodes();
  }

  private void sort(Collection<String> heads) {
    Map<String, Integer> children = new HashMap<>();
    parents.values().forEach(ids -> ids.forEach(id -> children.merge(id, 1, Integer::sum)));
    Deque<String> ready =
        new ArrayDeque<>(
            heads.stream().distinct().filter(id -> !children.containsKey(id)).toList());
    while (!ready.isEmpty()) {
      String id = ready.pop();
      order.add(id);
      for (String parent : parentsOf(id)) {
        if (children.merge(parent, -1, Integer::sum) == 0) {
          ready.push(parent);
        }
      }
    }
  }

  /**
   * A commit is a best common ancestor of some kept ones exactly if they all reach it, and do not
   * all reach any one of its children. Only descendants decide that, so one pass settles it.
   */
  private void keepForks() {
    Map<String, List<BitSet>> fromChildren = new HashMap<>();
    for (String id : order) {
      List<BitSet> labels = requireNonNullElse(fromChildren.remove(id), List.of());
      BitSet label = labels.size() == 1 ? labels.get(0) : union(labels);
      if (!labels.contains(label)) {
        keep(id);
      }
      Integer own = kept.get(id);
      if (own != null) {
        label = (BitSet) label.clone();
        label.set(own);
        reachedBy.put(id, label);
      }
      for (String parent : parentsOf(id)) {
        fromChildren.computeIfAbsent(parent, first -> new ArrayList<>()).add(label);
      }
    }
  }

  private List<Node> nodes() {
    Map<String, List<String>> nearest = new HashMap<>();
    List<Node> nodes = new ArrayList<>();
    for (int i = order.size() - 1; i >= 0; i--) {
      String id = order.get(i);
      List<String> above =
          parentsOf(id).stream()
              .flatMap(parent -> requireNonNull(nearest.get(parent)).stream())
              .distinct()
              .toList();
      List<String> best =
          above.stream()
              .filter(one -> above.stream().noneMatch(other -> isAbove(one, other)))
              .toList();
      if (kept.containsKey(id)) {
        nodes.add(new Node(id, best));
      }
      nearest.put(id, kept.containsKey(id) ? List.of(id) : best);
    }
    return nodes;
  }

  private boolean isAbove(String ancestor, String descendant) {
    return !ancestor.equals(descendant)
        && requireNonNull(reachedBy.get(ancestor)).get(requireNonNull(kept.get(descendant)));
  }

  private void keep(String id) {
    kept.putIfAbsent(id, kept.size());
  }

  private List<String> parentsOf(String id) {
    return requireNonNull(parents.get(id));
  }

  private static BitSet union(List<BitSet> labels) {
    var union = new BitSet();
    labels.forEach(union::or);
    return union;
  }
}
