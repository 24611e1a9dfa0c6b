package io.moraine.format.merge;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Files that steps touched, found by partition. */
final class Touches {
  private final Map<List<String>, Map<Partition, List<Touch>>> bySpec = new LinkedHashMap<>();

  /** A file, and the step that touched it. */
  record Touch(TrackedFile file, Step step) {}

  static Touches of(Stream<Effect> effects, Function<Effect, Stream<TrackedFile>> files) {
    Touches touches = new Touches();
    effects.forEach(
        effect -> files.apply(effect).forEach(file -> touches.add(new Touch(file, effect.step()))));
    return touches;
  }

  private void add(Touch touch) {
    Partition partition = touch.file().partition();
    bySpec
        .computeIfAbsent(partition.spec(), spec -> new LinkedHashMap<>())
        .computeIfAbsent(partition, key -> new ArrayList<>())
        .add(touch);
  }

  boolean isEmpty() {
    return bySpec.isEmpty();
  }

  Stream<Touch> all() {
    return bySpec.values().stream()
        .flatMap(partitions -> partitions.values().stream())
        .flatMap(List::stream);
  }

  Stream<Touch> overlapping(Partition partition) {
    return bySpec.entrySet().stream()
        .flatMap(
            spec ->
                spec.getKey().equals(partition.spec())
                    ? Stream.ofNullable(spec.getValue().get(partition))
                    : spec.getValue().values().stream())
        .flatMap(List::stream);
  }
}
