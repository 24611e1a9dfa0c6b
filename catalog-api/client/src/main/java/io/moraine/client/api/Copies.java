package io.moraine.client.api;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies of a request's optional collections with one more item. */
final class Copies {
  private Copies() {}

  static <T> List<T> with(@Nullable List<T> items, T item) {
    return Stream.concat(requireNonNullElse(items, List.<T>of()).stream(), Stream.of(item))
        .toList();
  }

  static <V> Map<String, V> with(@Nullable Map<String, V> map, String key, V value) {
    Map<String, V> copy = new LinkedHashMap<>(requireNonNullElse(map, Map.of()));
    copy.put(key, value);
    return copy;
  }
}
