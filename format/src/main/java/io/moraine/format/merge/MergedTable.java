package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.metadata.ImportMark;
import io.moraine.format.metadata.MetadataJson;
import io.moraine.format.text.Phrases;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionStatisticsFileParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotRefParser;
import org.apache.iceberg.StatisticsFileParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The target's metadata, as the source's definitions and snapshots go into it. It is edited as
 * JSON, because Iceberg's builder chooses ids and log times by itself.
 */
final class MergedTable {
  private final MergeInput input;
  private final TableMetadata ours;
  private final TableMetadata theirs;
  private final ObjectNode json;
  private final List<Schema> schemas;
  private final Set<Long> snapshotIds;
  private final TableMetadata definitions;
  private @Nullable Long currentId;

  /** Merges the definitions at once; throws a {@link Refusal} if they conflict. */
  MergedTable(MergeInput input, Schema schema) {
    this.input = input;
    ours = input.ours().head();
    theirs = input.theirs().head();
    json = MetadataJson.toTree(ours);
    schemas = new ArrayList<>(ours.schemas());
    snapshotIds =
        ours.snapshots().stream()
            .map(Snapshot::snapshotId)
            .collect(Collectors.toCollection(HashSet::new));
    currentId = ours.currentSnapshot() == null ? null : ours.currentSnapshot().snapshotId();

    Arrival.raiseCounters(json, ours);
    json.put("format-version", Math.max(ours.formatVersion(), theirs.formatVersion()));
    json.put(
        "current-schema-id",
        schema.sameSchema(ours.schema()) ? ours.currentSchemaId() : idOf(schema));
    LayoutMerge layout = new LayoutMerge(input, schema);
    layout.mergeSpecs(json);
    layout.mergeSortOrders(json);
    Arrival.raiseCounters(json, theirs);
    mergeProperties();
    try {
      definitions = TableMetadataParser.fromJson(json);
    } catch (IllegalArgumentException | ValidationException e) {
      throw new Refusal(Rule.SCHEMA, "The merged definition would be invalid: " + e.getMessage());
    }
  }

  /** The merged definitions and counters, still with the target's snapshots. */
  TableMetadata definitions() {
    return definitions;
  }

  private void mergeProperties() {
    List<Map<String, String>> bases =
        input.bases().stream().map(TableMetadata::properties).toList();
    ThreeWay.MergedMap<String, String> merged =
        ThreeWay.maps(
            bases.isEmpty() ? List.of(Map.of()) : bases, ours.properties(), theirs.properties());
    merged.settle(ImportMark.PROPERTY, ours.properties());
    if (merged.clashes().contains(TableProperties.DEFAULT_NAME_MAPPING)) {
      NameMappingMerge.merge(bases, ours.properties(), theirs.properties())
          .ifPresent(
              mapping -> {
                merged.clashes().remove(TableProperties.DEFAULT_NAME_MAPPING);
                merged.values().put(TableProperties.DEFAULT_NAME_MAPPING, mapping);
              });
    }
    if (!merged.clashes().isEmpty()) {
      throw new Refusal(
          Rule.PROPERTY,
          "The two sides have different values for the property " + Phrases.list(merged.clashes()));
    }
    ObjectNode properties = json.putObject("properties");
    merged.values().forEach(properties::put);
    json.put(
        "location",
        ThreeWay.value(
                input.bases().stream().map(TableMetadata::location).toList(),
                ours.location(),
                theirs.location())
            .orElseThrow(
                () -> new Refusal(Rule.PROPERTY, "The two sides have different locations")));
  }

  private int idOf(Schema schema) {
    Optional<Schema> known = schemas.stream().filter(schema::sameSchema).findFirst();
    if (known.isPresent()) {
      return known.get().schemaId();
    }
    Schema added =
        new Schema(
            schemas.stream().mapToInt(Schema::schemaId).max().orElseThrow() + 1,
            schema.columns(),
            schema.identifierFieldIds());
    schemas.add(added);
    json.withArray("schemas").add(tree(SchemaParser.toJson(added)));
    return added.schemaId();
  }

  boolean has(long snapshotId) {
    return snapshotIds.contains(snapshotId);
  }

  /** Adds one of the source's snapshots as it is, but for its schema's id. */
  void adopt(SnapshotAt source) {
    Snapshot snapshot = requireNonNull(source.snapshot());
    if (snapshotIds.add(snapshot.snapshotId())) {
      json.withArray("snapshots")
          .add(tree(SnapshotParser.toJson(snapshot)).put("schema-id", idOf(source.schema())));
    }
  }

  /** Adds a snapshot that was written for this table, and makes it current. */
  void append(Snapshot snapshot) {
    snapshotIds.add(snapshot.snapshotId());
    json.withArray("snapshots").add(tree(SnapshotParser.toJson(snapshot)));
    json.put("last-sequence-number", snapshot.sequenceNumber());
    if (snapshot.firstRowId() != null) {
      json.put("next-row-id", snapshot.firstRowId() + snapshot.addedRows());
    }
    setCurrent(snapshot.snapshotId());
  }

  void setCurrent(long snapshotId) {
    currentId = snapshotId;
  }

  /** Merges the table's own branches and tags by name, once all snapshots are in. */
  void mergeRefs() {
    List<Map<String, SnapshotRef>> bases =
        input.bases().stream().map(MergedTable::comparableRefs).toList();
    ThreeWay.MergedMap<String, SnapshotRef> merged =
        ThreeWay.maps(
            bases.isEmpty() ? List.of(Map.of()) : bases,
            comparableRefs(ours),
            comparableRefs(theirs));
    if (!merged.clashes().isEmpty()) {
      throw new Refusal(
          Rule.TABLE_REF,
          "Both sides changed the table's own ref " + Phrases.list(merged.clashes()));
    }
    ObjectNode refs = json.putObject("refs");
    merged
        .values()
        .forEach(
            (name, ref) -> {
              if (!name.equals(SnapshotRef.MAIN_BRANCH)) {
                if (!has(ref.snapshotId())) {
                  throw new Refusal(
                      Rule.TABLE_REF,
                      "The table's own ref %s points to the snapshot %d, which the target cannot take as it is"
                          .formatted(name, ref.snapshotId()));
                }
                refs.set(name, tree(SnapshotRefParser.toJson(ref)));
              }
            });
    if (currentId != null) {
      SnapshotRef main =
          merged
              .values()
              .getOrDefault(SnapshotRef.MAIN_BRANCH, SnapshotRef.branchBuilder(0).build());
      refs.set(
          SnapshotRef.MAIN_BRANCH,
          tree(SnapshotRefParser.toJson(SnapshotRef.builderFrom(main, currentId).build())));
      json.put("current-snapshot-id", currentId);
    }
  }

  /** Of {@code main} only the retention settings count here; where it points is the replay's. */
  static Map<String, SnapshotRef> comparableRefs(TableMetadata table) {
    Map<String, SnapshotRef> refs = new HashMap<>(table.refs());
    refs.compute(
        SnapshotRef.MAIN_BRANCH,
        (name, main) ->
            main == null
                ? SnapshotRef.branchBuilder(0).build()
                : SnapshotRef.builderFrom(main, 0).build());
    return refs;
  }

  /** Takes the source's new statistics for snapshots that the target has under the same id. */
  void mergeStatistics() {
    theirs.statisticsFiles().stream()
        .filter(
            file -> input.bases().stream().noneMatch(base -> base.statisticsFiles().contains(file)))
        .forEach(
            file ->
                putStatistics("statistics", file.snapshotId(), StatisticsFileParser.toJson(file)));
    theirs.partitionStatisticsFiles().stream()
        .filter(
            file ->
                input.bases().stream()
                    .noneMatch(base -> base.partitionStatisticsFiles().contains(file)))
        .forEach(
            file ->
                putStatistics(
                    "partition-statistics",
                    file.snapshotId(),
                    PartitionStatisticsFileParser.toJson(file)));
  }

  private void putStatistics(String list, long snapshotId, String file) {
    if (has(snapshotId)) {
      ArrayNode files = json.withArray(list);
      IntStream.range(0, files.size())
          .filter(i -> files.get(i).get("snapshot-id").asLong() == snapshotId)
          .findFirst()
          .ifPresent(files::remove);
      files.add(tree(file));
    }
  }

  /** The result; empty if it is the target's table with at most higher counters. */
  Optional<TableMetadata> finish(long timeMillis) {
    Arrival.stamp(json, ours, ours.snapshotLog(), this::has, currentId, timeMillis);
    TableMetadata merged = TableMetadataParser.fromJson(json);
    boolean isSame =
        isSameDefinition(merged, ours)
            && merged.refs().equals(ours.refs())
            && merged.snapshots().size() == ours.snapshots().size()
            && merged.statisticsFiles().equals(ours.statisticsFiles())
            && merged.partitionStatisticsFiles().equals(ours.partitionStatisticsFiles());
    return isSame ? Optional.empty() : Optional.of(merged);
  }

  static boolean isSameDefinition(TableMetadata one, TableMetadata other) {
    return one.formatVersion() == other.formatVersion()
        && one.schema().sameSchema(other.schema())
        && LayoutMerge.contentOf(one.spec()).equals(LayoutMerge.contentOf(other.spec()))
        && LayoutMerge.contentOf(one.sortOrder()).equals(LayoutMerge.contentOf(other.sortOrder()))
        && one.properties().equals(other.properties())
        && one.location().equals(other.location())
        && comparableRefs(one).equals(comparableRefs(other));
  }

  private static ObjectNode tree(String text) {
    return JsonUtil.parse(text, ObjectNode.class::cast);
  }
}
