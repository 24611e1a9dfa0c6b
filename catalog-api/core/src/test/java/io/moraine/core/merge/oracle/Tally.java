package io.moraine.core.merge.oracle;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Counts what a run did, so that one that merges too little can fail. */
final class Tally {
  private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();

  void count(String event) {
    counts.merge(event, 1, Integer::sum);
  }

  int of(String event) {
    return counts.getOrDefault(event, 0);
  }

  @Override
  public String toString() {
    return counts.entrySet().stream()
        .map(entry -> "%7d %s".formatted(entry.getValue(), entry.getKey()))
        .collect(Collectors.joining("\n"));
  }
}
