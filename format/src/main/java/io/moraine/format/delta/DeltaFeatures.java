package io.moraine.format.delta;

import io.delta.kernel.Snapshot;
import io.delta.kernel.types.StructField;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** The features of a Delta table that an import does not carry over. */
final class DeltaFeatures {
  private static final String CONSTRAINT = "delta.constraints.";

  /** One that a later Kernel can read may still change what a file's rows mean. */
  private static final Set<String> READER_FEATURES =
      Set.of(
          "collations",
          "collations-preview",
          "columnMapping",
          "deletionVectors",
          "geospatial",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantShredding",
          "variantShredding-preview",
          "variantType",
          "variantType-preview");

  private DeltaFeatures() {}

  /**
   * Refuses those that decide what the rows are.
   *
   * @return a warning for each that only rules later writes
   */
  static List<String> check(Snapshot snapshot) {
    for (String feature : snapshot.getProtocol().getReaderFeatures()) {
      if (!READER_FEATURES.contains(feature)) {
        throw new DataException(
            "The Delta table has the feature %s, which cannot be imported".formatted(feature),
            DeltaLog.COPY);
      }
    }
    if (snapshot.getProtocol().getWriterFeatures().contains("coordinatedCommits-preview")) {
      throw new DataException(
          "The Delta table has the feature coordinatedCommits-preview, so its folder may lack its"
              + " latest commits",
          DeltaLog.COPY);
    }
    List<String> rules = new ArrayList<>();
    new TreeMap<>(snapshot.getTableProperties())
        .forEach(
            (key, value) -> {
              if (key.startsWith(CONSTRAINT)) {
                rules.add("the constraint " + key.substring(CONSTRAINT.length()));
              } else if (key.equals("delta.appendOnly") && Boolean.parseBoolean(value)) {
                rules.add(key);
              }
            });
    for (StructField field : snapshot.getSchema().fields()) {
      addRule(field, "delta.generationExpression", "the expression that generates ", rules);
      addRule(field, "delta.identity.start", "the numbering of ", rules);
      addRule(field, "delta.invariants", "the invariant of ", rules);
      addRule(field, "CURRENT_DEFAULT", "the default of ", rules);
    }
    return rules.stream()
        .map(rule -> "Writes to the imported table are not held to " + rule)
        .toList();
  }

  private static void addRule(StructField field, String key, String rule, List<String> rules) {
    if (field.getMetadata().contains(key)) {
      rules.add(rule + field.getName());
    }
  }
}
