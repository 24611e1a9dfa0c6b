package io.moraine.format.merge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Three-way merges of values. With several bases, a side counts as unchanged only against all. */
public final class ThreeWay {
  private ThreeWay() {}

  /** The merged entries, and the keys that the sides changed in different ways. */
  public record MergedMap<K, V>(Map<K, V> values, List<K> clashes) {
    /** Lets one side decide a key that is only bookkeeping, if it clashes. */
    void settle(K key, Map<K, V> side) {
      if (clashes.remove(key) && side.containsKey(key)) {
        values.put(key, side.get(key));
      }
    }
  }

  /** The merged value; empty if the sides changed it in different ways. */
  public static <T> Optional<T> value(List<T> bases, T ours, T theirs) {
    if (ours.equals(theirs) || isUnchanged(theirs, bases)) {
      return Optional.of(ours);
    }
    return isUnchanged(ours, bases) ? Optional.of(theirs) : Optional.empty();
  }

  public static <K extends Comparable<K>, V> MergedMap<K, V> maps(
      List<Map<K, V>> bases, Map<K, V> ours, Map<K, V> theirs) {
    Set<K> keys = new TreeSet<>(ours.keySet());
    keys.addAll(theirs.keySet());
    Map<K, V> values = new TreeMap<>();
    List<K> clashes = new ArrayList<>();
    for (K key : keys) {
      Function<Map<K, V>, Optional<V>> lookUp = map -> Optional.ofNullable(map.get(key));
      value(bases.stream().map(lookUp).toList(), lookUp.apply(ours), lookUp.apply(theirs))
          .ifPresentOrElse(
              merged -> merged.ifPresent(value -> values.put(key, value)), () -> clashes.add(key));
    }
    return new MergedMap<>(values, clashes);
  }

  private static <T> boolean isUnchanged(T side, List<T> bases) {
    return !bases.isEmpty() && bases.stream().allMatch(side::equals);
  }
}
