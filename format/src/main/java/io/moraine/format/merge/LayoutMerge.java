package io.moraine.format.merge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.diff.Definition;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

/**
 * Merges partition specs and sort orders. Their ids are per branch, so they are matched by content,
 * and the source's get ids that are free on the target.
 */
final class LayoutMerge {
  private final MergeInput input;
  private final Schema schema;
  private final TableMetadata ours;
  private final TableMetadata theirs;

  LayoutMerge(MergeInput input, Schema merged) {
    this.input = input;
    this.schema = merged;
    this.ours = input.ours().head();
    this.theirs = input.theirs().head();
  }

  static List<String> contentOf(PartitionSpec spec) {
    return spec.fields().stream().map(field -> meaningOf(field) + " as " + field.name()).toList();
  }

  static List<String> contentOf(SortOrder order) {
    return order.fields().stream().map(SortField::toString).toList();
  }

  private static String meaningOf(PartitionField field) {
    return field.transform() + " of " + field.sourceId();
  }

  static boolean hasSources(PartitionSpec spec, Schema schema) {
    return spec.fields().stream()
        .allMatch(
            field -> field.transform().isVoid() || schema.findField(field.sourceId()) != null);
  }

  void mergeSpecs(ObjectNode json) {
    Map<List<String>, Integer> specIds = new HashMap<>();
    Map<String, Integer> fieldIds = new HashMap<>();
    for (PartitionSpec spec : ours.specs()) {
      specIds.put(contentOf(spec), spec.specId());
      spec.fields().forEach(field -> fieldIds.put(meaningOf(field), field.fieldId()));
    }
    boolean isV1 = json.get("format-version").asInt() == 1;
    int lastFieldId = ours.lastAssignedPartitionId();
    for (PartitionSpec spec : theirs.specs()) {
      if (specIds.containsKey(contentOf(spec)) || !hasSources(spec, schema)) {
        continue;
      }
      if (isV1 && !ours.specs().stream().allMatch(own -> agreesInV1(own, spec))) {
        throw new Refusal(
            Rule.PARTITIONING,
            "Both sides changed the partitioning, and format v1 cannot hold both");
      }
      int specId = Collections.max(specIds.values()) + 1;
      ObjectNode added =
          JsonUtil.parse(PartitionSpecParser.toJson(spec), ObjectNode.class::cast)
              .put("spec-id", specId);
      Set<Integer> used = new HashSet<>();
      for (int i = 0; i < spec.fields().size(); i++) {
        PartitionField field = spec.fields().get(i);
        Integer known = isV1 ? Integer.valueOf(field.fieldId()) : fieldIds.get(meaningOf(field));
        int fieldId =
            known != null && used.add(known) ? known : Math.max(lastFieldId + 1, field.fieldId());
        fieldIds.putIfAbsent(meaningOf(field), fieldId);
        lastFieldId = Math.max(lastFieldId, fieldId);
        ((ObjectNode) added.get("fields").get(i)).put("field-id", fieldId);
      }
      json.withArray("partition-specs").add(added);
      specIds.put(contentOf(spec), specId);
    }
    json.put("last-partition-id", lastFieldId);

    List<String> chosen =
        ThreeWay.value(
                input.bases().stream().map(base -> contentOf(base.spec())).toList(),
                contentOf(ours.spec()),
                contentOf(theirs.spec()))
            .orElseThrow(
                () ->
                    new Refusal(
                        Rule.PARTITIONING,
                        "The target is now partitioned by %s, and the source by %s"
                            .formatted(
                                Definition.partitioning(ours), Definition.partitioning(theirs))));
    TableMetadata owner = chosen.equals(contentOf(ours.spec())) ? ours : theirs;
    if (!hasSources(owner.spec(), schema)) {
      throw new Refusal(
          Rule.PARTITIONING,
          "One side partitions by %s, and the other dropped a column of that"
              .formatted(Definition.partitioning(owner)));
    }
    // Engines number a new v1 field after the table's last, and then refuse the gap.
    int longest = specIds.keySet().stream().mapToInt(List::size).max().orElseThrow();
    boolean hadGap =
        ours.specs().stream().anyMatch(spec -> spec.fields().size() > ours.spec().fields().size());
    if (isV1 && chosen.size() < longest && !hadGap) {
      throw new Refusal(
          Rule.PARTITIONING,
          "Format v1 cannot go without a partition field that it once had; it can only void it");
    }
    json.put("default-spec-id", specIds.get(chosen));
  }

  /** In v1 a partition field is its position: a later spec only voids fields or appends some. */
  private static boolean agreesInV1(PartitionSpec one, PartitionSpec other) {
    return IntStream.range(0, Math.min(one.fields().size(), other.fields().size()))
        .allMatch(
            i -> {
              PartitionField first = one.fields().get(i);
              PartitionField second = other.fields().get(i);
              return meaningOf(first).equals(meaningOf(second))
                  || (first.sourceId() == second.sourceId()
                      && (first.transform().isVoid() || second.transform().isVoid()));
            });
  }

  void mergeSortOrders(ObjectNode json) {
    Map<List<String>, Integer> orderIds = new HashMap<>();
    ours.sortOrders().forEach(order -> orderIds.put(contentOf(order), order.orderId()));
    for (SortOrder order : theirs.sortOrders()) {
      if (!orderIds.containsKey(contentOf(order)) && hasSources(order)) {
        int orderId = order.isUnsorted() ? order.orderId() : Collections.max(orderIds.values()) + 1;
        json.withArray("sort-orders")
            .add(
                JsonUtil.parse(SortOrderParser.toJson(order), ObjectNode.class::cast)
                    .put("order-id", orderId));
        orderIds.put(contentOf(order), orderId);
      }
    }
    List<String> chosen =
        ThreeWay.value(
                input.bases().stream().map(base -> contentOf(base.sortOrder())).toList(),
                contentOf(ours.sortOrder()),
                contentOf(theirs.sortOrder()))
            .orElseThrow(
                () ->
                    new Refusal(
                        Rule.SORT_ORDER,
                        "The target is now sorted by %s, and the source by %s"
                            .formatted(Definition.sortOrder(ours), Definition.sortOrder(theirs))));
    TableMetadata owner = chosen.equals(contentOf(ours.sortOrder())) ? ours : theirs;
    if (!hasSources(owner.sortOrder())) {
      throw new Refusal(
          Rule.SORT_ORDER,
          "One side sorts by %s, and the other dropped a column of that"
              .formatted(Definition.sortOrder(owner)));
    }
    json.put("default-sort-order-id", orderIds.get(chosen));
  }

  private boolean hasSources(SortOrder order) {
    return order.fields().stream().allMatch(field -> schema.findField(field.sourceId()) != null);
  }
}
