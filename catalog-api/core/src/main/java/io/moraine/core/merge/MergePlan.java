package io.moraine.core.merge;

import io.moraine.core.entry.Keys;
import io.moraine.versionstore.encoding.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The steps of a merge, and its conflicts. */
final class MergePlan {
  private final Map<UUID, MergeStep> steps = new LinkedHashMap<>();
  private final List<MergeConflict> conflicts = new ArrayList<>();

  void add(MergeStep step) {
    steps.put(step.id(), step);
  }

  void add(MergeConflict conflict) {
    conflicts.add(conflict);
  }

  Optional<MergeStep> stepOf(UUID id) {
    return Optional.ofNullable(steps.get(id));
  }

  List<MergeStep> steps() {
    return List.copyOf(steps.values());
  }

  /** The steps to show to a person, in the order of names, without those in conflict. */
  List<MergeStep> visibleSteps() {
    Set<Bytes> inConflict =
        conflicts.stream()
            .map(conflict -> Keys.ofName(conflict.kind(), conflict.name()))
            .collect(Collectors.toSet());
    Function<MergeStep, Bytes> keyOf = step -> Keys.ofName(step.kind(), step.name());
    return steps.values().stream()
        .filter(MergeStep::isVisible)
        .filter(step -> !inConflict.contains(keyOf.apply(step)))
        .sorted(Comparator.comparing(keyOf))
        .toList();
  }

  List<MergeConflict> conflicts() {
    return conflicts.stream()
        .sorted(Comparator.comparing(conflict -> Keys.ofName(conflict.kind(), conflict.name())))
        .toList();
  }
}
