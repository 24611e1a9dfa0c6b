package io.moraine.format.rowdiff;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Two lists as multisets: the items that only one has, and pairs of those that both have. */
record Overlap<T>(List<T> onlyBefore, List<T> onlyAfter, List<Both<T>> shared) {
  record Both<T>(T before, T after) {}

  static <T> Overlap<T> none(List<T> before, List<T> after) {
    return new Overlap<>(before, after, List.of());
  }

  static <T> Overlap<T> of(List<T> before, List<T> after, Function<T, Object> identity) {
    Map<Object, List<T>> unmatched = new LinkedHashMap<>();
    before.forEach(
        item ->
            unmatched.computeIfAbsent(identity.apply(item), key -> new ArrayList<>()).add(item));
    List<T> onlyAfter = new ArrayList<>();
    List<Both<T>> shared = new ArrayList<>();
    for (T item : after) {
      List<T> twins = unmatched.get(identity.apply(item));
      if (twins == null || twins.isEmpty()) {
        onlyAfter.add(item);
      } else {
        shared.add(new Both<>(twins.remove(0), item));
      }
    }
    return new Overlap<>(
        unmatched.values().stream().flatMap(List::stream).toList(), onlyAfter, shared);
  }
}
