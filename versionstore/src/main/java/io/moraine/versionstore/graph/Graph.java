package io.moraine.versionstore.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Walks over a history: of commits, or of one table's changes. */
public final class Graph<K extends Comparable<K>, V extends Vertex<K>> {
  private static final int LEFT = 1;
  private static final int RIGHT = 2;
  private static final int BOTH = LEFT | RIGHT;
  private static final int BELOW_A_BASE = 4;

  private final Function<K, V> loader;

  public Graph(Function<K, V> loader) {
    this.loader = loader;
  }

  public V get(K id) {
    return loader.apply(id);
  }

  /** All common ancestors that are not ancestors of another common ancestor. */
  public List<V> mergeBases(K left, K right) {
    return compare(left, right, vertex -> {}, vertex -> {});
  }

  /**
   * Passes on what only one side has, children before parents, and returns the merge bases. The
   * cost follows what happened since those.
   */
  public List<V> compare(K left, K right, Consumer<V> onlyLeft, Consumer<V> onlyRight) {
    Frontier frontier = new Frontier();
    frontier.mark(left, LEFT);
    frontier.mark(right, RIGHT);
    List<V> bases = new ArrayList<>();
    while (frontier.aboveBases > 0) {
      // Every child has a higher generation and came first, so these marks are final.
      V vertex = frontier.queue.remove();
      int marks = frontier.release(vertex.id());
      if (marks == LEFT) {
        onlyLeft.accept(vertex);
      } else if (marks == RIGHT) {
        onlyRight.accept(vertex);
      } else if (marks == BOTH) {
        bases.add(vertex);
        marks |= BELOW_A_BASE;
      }
      for (K parent : vertex.parents()) {
        frontier.mark(parent, marks);
      }
    }
    return bases;
  }

  /**
   * What only {@code right} has, children before parents. The cost follows what happened since the
   * oldest of them.
   */
  public List<V> onlyRight(K left, K right) {
    Frontier frontier = new Frontier();
    frontier.mark(left, LEFT);
    frontier.mark(right, RIGHT);
    List<V> found = new ArrayList<>();
    while (frontier.marksById.containsValue(RIGHT)) {
      V vertex = frontier.queue.remove();
      int marks = frontier.release(vertex.id());
      if (marks == RIGHT) {
        found.add(vertex);
      }
      vertex.parents().forEach(parent -> frontier.mark(parent, marks));
    }
    return found;
  }

  /** A page of the history behind some vertices: the newest first, children before parents. */
  public LogPage<K, V> log(Collection<K> start, int limit) {
    return log(start, List.of(), vertex -> true, limit, Integer.MAX_VALUE);
  }

  /**
   * The same, without what is behind the excluded vertices or is not wanted. The page ends early
   * once it has visited {@code maxVisits} vertices.
   */
  public LogPage<K, V> log(
      Collection<K> start, Collection<K> excluded, Predicate<V> wanted, int limit, int maxVisits) {
    Comparator<V> age =
        Comparator.<V>comparingLong(V::timeMillis)
            .thenComparingLong(V::generation)
            .thenComparing(V::id);
    TreeSet<V> open = new TreeSet<>(age);
    TreeSet<V> closed = new TreeSet<>(age);
    start.forEach(id -> open.add(get(id)));
    excluded.forEach(id -> closed.add(get(id)));
    closed.forEach(open::remove);
    List<V> items = new ArrayList<>();
    for (int visits = 0; visits < maxVisits && items.size() < limit && !open.isEmpty(); visits++) {
      // Children come first, so all that could exclude a vertex is visited before it.
      if (!closed.isEmpty() && age.compare(closed.last(), open.last()) > 0) {
        for (K id : requireNonNull(closed.pollLast()).parents()) {
          V parent = get(id);
          closed.add(parent);
          open.remove(parent);
        }
      } else {
        V newest = requireNonNull(open.pollLast());
        if (wanted.test(newest)) {
          items.add(newest);
        }
        newest.parents().stream()
            .map(this::get)
            .filter(parent -> !closed.contains(parent))
            .forEach(open::add);
      }
    }
    return new LogPage<>(
        items, open.stream().map(V::id).toList(), closed.stream().map(V::id).toList());
  }

  /**
   * Part of a history.
   *
   * @param rest where the next page starts; empty after the last
   * @param excluded what the next page excludes
   */
  public record LogPage<K, V>(List<V> items, List<K> rest, List<K> excluded) {}

  private final class Frontier {
    private final Queue<V> queue =
        new PriorityQueue<>(
            Comparator.<V>comparingLong(V::generation).thenComparing(V::id).reversed());
    private final Map<K, Integer> marksById = new HashMap<>();
    private int aboveBases;

    void mark(K id, int added) {
      int marks = added;
      if (marksById.containsKey(id)) {
        marks |= release(id);
      } else {
        queue.add(get(id));
      }
      marksById.put(id, marks);
      aboveBases += (marks & BELOW_A_BASE) == 0 ? 1 : 0;
    }

    int release(K id) {
      int marks = requireNonNull(marksById.remove(id));
      aboveBases -= (marks & BELOW_A_BASE) == 0 ? 1 : 0;
      return marks;
    }
  }
}
