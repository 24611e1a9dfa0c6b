package io.moraine.format.ddl;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.JsonUtil;

/**
 * Makes the partition spec that has exactly the given terms. Iceberg's own update cannot order the
 * fields, and in format v1 repeats the id of a field that is added again.
 */
final class SpecEvolution {
  private static final String VOID = "void";

  private final TableMetadata table;
  private final Schema schema;
  private final Set<String> names;
  private final ObjectNode spec = JsonUtil.mapper().createObjectNode().put("spec-id", 0);
  private final ArrayNode fields = spec.putArray("fields");
  private int lastId;

  private SpecEvolution(TableMetadata table) {
    this.table = table;
    this.schema = table.schema();
    this.names = new HashSet<>(TypeUtil.indexByName(schema.asStruct()).keySet());
    this.lastId = table.lastAssignedPartitionId();
    allFields().map(PartitionField::name).forEach(names::add);
  }

  static PartitionSpec of(TableMetadata table, List<Term> terms) {
    var evolution = new SpecEvolution(table);
    List<Term> rest = table.formatVersion() == 1 ? evolution.keepPlaces(terms) : terms;
    rest.forEach(evolution::append);
    return PartitionSpecParser.fromJson(table.schema(), evolution.spec);
  }

  /** In v1 a field's id is its place, so a field that goes stays as a void. Returns new terms. */
  private List<Term> keepPlaces(List<Term> terms) {
    List<Term> rest = new ArrayList<>(terms);
    Map<Integer, PartitionField> places = new TreeMap<>();
    allFields().forEach(field -> places.putIfAbsent(field.fieldId(), field));
    for (PartitionField place : places.values()) {
      Optional<Term> wanted =
          rest.stream()
              .filter(term -> fieldsOf(term).anyMatch(f -> f.fieldId() == place.fieldId()))
              .findFirst();
      wanted.ifPresent(rest::remove);
      String transform = wanted.map(term -> term.transform().toString()).orElse(VOID);
      add(place.fieldId(), place.name(), place.sourceId(), transform);
    }
    return rest;
  }

  private void append(Term term) {
    int sourceId = schema.findField(term.column()).fieldId();
    String transform = term.transform().toString();
    Optional<PartitionField> earlier = fieldsOf(term).findFirst();
    if (earlier.isPresent()) {
      add(earlier.get().fieldId(), earlier.get().name(), sourceId, transform);
      return;
    }
    boolean keepsColumnName =
        term.kind() == Term.Kind.IDENTITY
            && allFields().noneMatch(field -> field.name().equals(term.column()));
    String name = keepsColumnName ? term.column() : TableLayout.freeName(term.fieldName(), names);
    add(++lastId, name, sourceId, transform);
  }

  private Stream<PartitionField> fieldsOf(Term term) {
    return allFields()
        .filter(field -> field.sourceId() == schema.findField(term.column()).fieldId())
        .filter(field -> field.transform().toString().equals(term.transform().toString()));
  }

  /** Those of the current spec first. */
  private Stream<PartitionField> allFields() {
    return Stream.concat(Stream.of(table.spec()), table.specs().stream())
        .flatMap(known -> known.fields().stream());
  }

  private void add(int id, String name, int sourceId, String transform) {
    fields
        .addObject()
        .put("field-id", id)
        .put("name", name)
        .put("source-id", sourceId)
        .put("transform", transform);
  }
}
