package io.moraine.format.merge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The marks by which streaming writers find where to resume. Each trusts the newest snapshot that
 * carries its own.
 */
public final class WriterOffsets {
  private static final String KAFKA_OFFSETS = "kafka.connect.offsets.";
  private static final List<String> PREFIXES =
      List.of("flink.", "kafka.connect.", "spark.sql.streaming.");

  private WriterOffsets() {}

  static boolean isMarker(String summaryKey) {
    return PREFIXES.stream().anyMatch(summaryKey::startsWith);
  }

  static Optional<TableConflict> check(List<Step> ours, List<Step> theirs) {
    Map<String, Step> advanced = new HashMap<>();
    ours.forEach(step -> writers(step.summary()).forEach(writer -> advanced.put(writer, step)));
    return theirs.stream()
        .flatMap(
            step ->
                writers(step.summary()).stream()
                    .flatMap(
                        writer ->
                            Stream.ofNullable(advanced.get(writer))
                                .map(
                                    other ->
                                        new TableConflict(
                                            Rule.WRITER_OFFSETS,
                                            "The %s advanced on both sides".formatted(writer),
                                            other.change(),
                                            step.change()))))
        .findFirst();
  }

  /** Names each writer whose mark a snapshot's summary carries. */
  public static List<String> writers(Map<String, String> summary) {
    List<String> writers = new ArrayList<>();
    if (summary.containsKey("flink.job-id")) {
      writers.add(
          "Flink job %s (operator %s)"
              .formatted(
                  summary.get("flink.job-id"),
                  summary.getOrDefault("flink.operator-id", "unnamed")));
    }
    if (summary.containsKey("spark.sql.streaming.queryId")) {
      writers.add("Spark streaming query " + summary.get("spark.sql.streaming.queryId"));
    }
    summary.keySet().stream()
        .filter(key -> key.startsWith(KAFKA_OFFSETS))
        .forEach(key -> writers.add("Kafka Connect sink " + key.substring(KAFKA_OFFSETS.length())));
    return writers;
  }
}
