package io.moraine.server.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parts of Iceberg's requests. Tests write JSON with single quotes, which {@link Rest} doubles. */
public final class Json {
  public static final String SCHEMA =
      """
      {'type':'struct','schema-id':0,'fields':[
        {'id':1,'name':'id','type':'long','required':true},
        {'id':2,'name':'city','type':'string','required':false}]}\
      """;

  /** {@link #SCHEMA} with a third column. */
  public static final String WIDER_SCHEMA =
      SCHEMA.replace("]}", ",{'id':3,'name':'note','type':'string','required':false}]}");

  public static final String ADD_SPEC =
      """
      {'action':'add-spec','spec':{'spec-id':1,'fields':[
        {'source-id':2,'field-id':1000,'name':'city','transform':'identity'}]}}\
      """;

  public static final String ADD_SORT_ORDER =
      """
      {'action':'add-sort-order','sort-order':{'order-id':1,'fields':[
        {'source-id':1,'transform':'identity','direction':'asc','null-order':'nulls-first'}]}}\
      """;

  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + text, e);
    }
  }

  /** A create request; each further field is given as {@code 'key':value}. */
  public static String table(String name, String... fields) {
    return "{'name':'%s','schema':%s%s}"
        .formatted(
            name,
            SCHEMA,
            Stream.of(fields).map(field -> "," + field).collect(Collectors.joining()));
  }

  public static String view(String name) {
    return "{'name':'%s','schema':%s,'view-version':%s,'properties':{}}"
        .formatted(name, SCHEMA, viewVersion("select 1", 0));
  }

  public static String viewVersion(String sql, int schemaId) {
    return """
    {'version-id':1,'timestamp-ms':%d,'schema-id':%d,'summary':{},'default-namespace':['db'],
     'representations':[{'type':'sql','sql':'%s','dialect':'spark'}]}\
    """
        .formatted(System.currentTimeMillis(), schemaId, sql);
  }

  public static String commit(String requirements, String... updates) {
    return "{'requirements':[%s],'updates':[%s]}"
        .formatted(requirements, String.join(",", updates));
  }

  /** A commit as one table's share of a transaction. */
  public static String change(String table, String commit) {
    return "{'identifier':%s,%s".formatted(identifier(table), commit.substring(1));
  }

  public static String transaction(String... changes) {
    return "{'table-changes':[%s]}".formatted(String.join(",", changes));
  }

  public static String identifier(String name) {
    return "{'namespace':['db'],'name':'%s'}".formatted(name);
  }

  public static String rename(String from, String to) {
    return "{'source':%s,'destination':%s}".formatted(identifier(from), identifier(to));
  }

  public static String register(String name, String location) {
    return "{'name':'%s','metadata-location':'%s'}".formatted(name, location);
  }

  /** Appends ten rows on top of the snapshot before; the first snapshot is 1. */
  public static String append(long id) {
    return commit(
        assertRef("main", id == 1 ? null : id - 1),
        addSnapshot(id, id),
        setRef("main", "branch", id));
  }

  /** A commit opens no manifest, so the snapshot needs none. */
  public static String addSnapshot(long id, long sequenceNumber) {
    return """
    {'action':'add-snapshot','snapshot':{'snapshot-id':%d,%s'sequence-number':%d,
     'timestamp-ms':%d,'manifest-list':'file:///nowhere/snap-%d.avro','schema-id':0,
     'summary':{'operation':'append','added-records':'10'}}}\
    """
        .formatted(
            id,
            id == 1 ? "" : "'parent-snapshot-id':%d,".formatted(id - 1),
            sequenceNumber,
            System.currentTimeMillis(),
            id);
  }

  public static String setRef(String name, String type, long snapshot) {
    return "{'action':'set-snapshot-ref','ref-name':'%s','type':'%s','snapshot-id':%d}"
        .formatted(name, type, snapshot);
  }

  public static String assertRef(String name, Long snapshot) {
    return "{'type':'assert-ref-snapshot-id','ref':'%s','snapshot-id':%s}"
        .formatted(name, snapshot);
  }

  public static String setProperty(String key, String value) {
    return "{'action':'set-properties','updates':{'%s':'%s'}}".formatted(key, value);
  }

  public static String addSchema(String schema) {
    return "{'action':'add-schema','schema':%s}".formatted(schema);
  }

  public static String setStatistics(long snapshot, String file) {
    return """
    {'action':'set-statistics','statistics':{'snapshot-id':%d,'statistics-path':'%s',
     'file-size-in-bytes':9,'file-footer-size-in-bytes':4,'blob-metadata':[
      {'type':'ndv','snapshot-id':%d,'sequence-number':1,'fields':[1]}]}}\
    """
        .formatted(snapshot, file, snapshot);
  }

  public static String setPartitionStatistics(long snapshot) {
    return """
    {'action':'set-partition-statistics','partition-statistics':
     {'snapshot-id':%d,'statistics-path':'file:///p','file-size-in-bytes':9}}\
    """
        .formatted(snapshot);
  }

  /** An update with one field. */
  public static String update(String action, String field, Object value) {
    return "{'action':'%s','%s':%s}".formatted(action, field, value);
  }
}
