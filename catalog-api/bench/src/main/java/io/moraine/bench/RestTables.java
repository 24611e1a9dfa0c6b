package io.moraine.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Tables of 20 columns on one branch, and the Iceberg REST requests that an engine sends for them.
 * An append names a manifest list that does not exist, as no catalog opens one to commit.
 */
public final class RestTables {
  public static final String NAMESPACE = "db";
  private static final String SCHEMA =
      SchemaParser.toJson(
          new Schema(
              IntStream.rangeClosed(1, 20)
                  .mapToObj(
                      id ->
                          Types.NestedField.optional(
                              id,
                              "column_" + id,
                              id % 2 == 0 ? Types.StringType.get() : Types.LongType.get()))
                  .toList()));

  private final Http http;
  private final String base;

  /** What a writer knows of a table. Only one thread may use it. */
  public static final class Table {
    private final String name;
    private final String id;
    private final String location;
    private long snapshots;
    private long current;
    private long next;

    private Table(String name, JsonNode metadata) {
      this.name = name;
      id = metadata.path("table-uuid").asText();
      location = metadata.path("location").asText();
      snapshots = metadata.path("last-sequence-number").asLong();
      current = metadata.path("current-snapshot-id").asLong();
    }

    public long snapshots() {
      return snapshots;
    }

    private String append() {
      next = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
      long count = snapshots + 1;
      return "\"requirements\":[{\"type\":\"assert-table-uuid\",\"uuid\":\""
          + id
          + "\"},{\"type\":\"assert-ref-snapshot-id\",\"ref\":\"main\",\"snapshot-id\":"
          + (snapshots == 0 ? "null" : current)
          + "}],\"updates\":["
          + addSnapshot(next, snapshots == 0 ? null : current, count)
          + ","
          + setMain(next)
          + "]";
    }

    private String addSnapshot(long snapshot, @Nullable Long parent, long count) {
      return "{\"action\":\"add-snapshot\",\"snapshot\":{\"snapshot-id\":"
          + snapshot
          + (parent == null ? "" : ",\"parent-snapshot-id\":" + parent)
          + ",\"sequence-number\":"
          + count
          + ",\"timestamp-ms\":"
          + System.currentTimeMillis()
          + ",\"schema-id\":0,\"manifest-list\":\""
          + location
          + "/metadata/snap-"
          + snapshot
          + ".avro\",\"summary\":{\"operation\":\"append\",\"added-data-files\":\"1\",\"added-records\":\"1000\",\"total-data-files\":\""
          + count
          + "\",\"total-records\":\""
          + count * 1000
          + "\"}}}";
    }

    private static String setMain(long snapshot) {
      return "{\"action\":\"set-snapshot-ref\",\"ref-name\":\"main\",\"type\":\"branch\",\"snapshot-id\":"
          + snapshot
          + "}";
    }

    private void landed() {
      current = next;
      snapshots++;
    }
  }

  /** The branch's name must be its prefix too, as a plain one is in both catalogs. */
  public RestTables(Http http, String branch) {
    this.http = http;
    base = "/iceberg/v1/" + branch;
  }

  public static String nameOf(int index) {
    return "table_" + index;
  }

  public void createNamespace() {
    http.send("POST", base + "/namespaces", "{\"namespace\":[\"" + NAMESPACE + "\"]}");
  }

  /** Creates the tables with these numbers: each is staged, and a hundred are committed at once. */
  public void create(int from, int to) {
    AtomicInteger next = new AtomicInteger(from);
    Threads.run(
        4,
        thread -> {
          for (int first; (first = next.getAndAdd(100)) < to; ) {
            commitAll(
                IntStream.range(first, Math.min(to, first + 100))
                    .mapToObj(index -> stage(nameOf(index))));
          }
        });
  }

  private String stage(String name) {
    JsonNode staged =
        http.json(
                "POST",
                tables(),
                "{\"name\":\"" + name + "\",\"stage-create\":true,\"schema\":" + SCHEMA + "}")
            .path("metadata");
    return change(
        name,
        """
        "requirements":[{"type":"assert-create"}],"updates":[{"action":"assign-uuid","uuid":%s},
        {"action":"upgrade-format-version","format-version":2},
        {"action":"add-schema","schema":%s,"last-column-id":20},{"action":"set-current-schema","schema-id":-1},
        {"action":"add-spec","spec":{"spec-id":0,"fields":[]}},{"action":"set-default-spec","spec-id":-1},
        {"action":"add-sort-order","sort-order":{"order-id":0,"fields":[]}},{"action":"set-default-sort-order","sort-order-id":-1},
        {"action":"set-location","location":%s}]\
        """
            .formatted(staged.get("table-uuid"), SCHEMA, staged.get("location")));
  }

  public Table open(int index) {
    return new Table(nameOf(index), metadata(index));
  }

  public JsonNode metadata(int index) {
    return http.json("GET", tables() + "/" + nameOf(index), null).path("metadata");
  }

  /** Returns the reply's size. */
  public long load(int index) {
    return http.send("GET", tables() + "/" + nameOf(index), null);
  }

  public void append(Table table) {
    http.send("POST", tables() + "/" + table.name, "{" + table.append() + "}");
    table.landed();
  }

  /** One append to each, in one commit. */
  public void appendToAll(List<Table> all) {
    commitAll(all.stream().map(table -> change(table.name, table.append())));
    all.forEach(Table::landed);
  }

  /** Many appends to one table, in one commit. */
  public void append(Table table, int count) {
    StringJoiner updates = new StringJoiner(",", "{\"requirements\":[],\"updates\":[", "]}");
    for (int i = 0; i < count; i++) {
      table.next = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
      updates.add(
          table.addSnapshot(
              table.next, table.snapshots == 0 ? null : table.current, table.snapshots + 1));
      table.landed();
    }
    http.send(
        "POST", tables() + "/" + table.name, updates.add(Table.setMain(table.current)).toString());
  }

  private void commitAll(Stream<String> changes) {
    http.send(
        "POST",
        base + "/transactions/commit",
        changes.collect(Collectors.joining(",", "{\"table-changes\":[", "]}")));
  }

  private static String change(String name, String fields) {
    return "{\"identifier\":{\"namespace\":[\""
        + NAMESPACE
        + "\"],\"name\":\""
        + name
        + "\"},"
        + fields
        + "}";
  }

  private String tables() {
    return base + "/namespaces/" + NAMESPACE + "/tables";
  }
}
