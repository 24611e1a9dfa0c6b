package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * How a table is laid out, as typed. Each value of a list is one term, several with commas between
 * them, or {@code none}. The methods throw {@link DataException}.
 */
public record TableLayout(
    List<String> partitionBy,
    List<String> sortBy,
    List<String> key,
    Map<String, String> properties) {
  private static final Pattern SORT_TERM =
      Pattern.compile(
          "(.*?)(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  public TableLayout {
    partitionBy = List.copyOf(partitionBy);
    sortBy = List.copyOf(sortBy);
    key = List.copyOf(key);
    properties = Map.copyOf(properties);
  }

  /** The schema with the key's columns required, and as its identifier fields. */
  public Schema schema(Schema schema) {
    List<Types.NestedField> fields = keyFields(schema, key);
    if (fields.isEmpty()) {
      return schema;
    }
    Set<Integer> required =
        ids(fields.stream().flatMap(field -> Columns.withParents(schema, field).stream()));
    return new Schema(
        schema.schemaId(), requiring(required, schema.columns()), ids(fields.stream()));
  }

  public PartitionSpec spec(Schema schema) {
    return spec(schema, partitionTerms(schema, partitionBy));
  }

  static PartitionSpec spec(Schema schema, List<Term> terms) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    Set<String> taken = new HashSet<>(TypeUtil.indexByName(schema.asStruct()).keySet());
    for (Term term : terms) {
      term.addTo(spec, freeName(term.fieldName(), taken));
    }
    return spec.build();
  }

  public SortOrder sortOrder(Schema schema) {
    return sortOrder(schema, sortBy);
  }

  static SortOrder sortOrder(Schema schema, List<String> values) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    Set<Term> seen = new HashSet<>();
    for (String item : Columns.items(schema, values)) {
      Matcher parts = SORT_TERM.matcher(item);
      boolean plain = !parts.matches() || (!item.isEmpty() && schema.findField(item) != null);
      Term term = Term.parse(schema, plain ? item : parts.group(1));
      if (!seen.add(term)) {
        throw new DataException("The sort order has " + term + " twice", "Give it once.");
      }
      boolean descending = !plain && "desc".equalsIgnoreCase(parts.group(2));
      String nulls = plain ? null : parts.group(3);
      boolean nullsLast = nulls == null ? descending : nulls.equalsIgnoreCase("last");
      order.sortBy(
          term.expression(),
          descending ? SortDirection.DESC : SortDirection.ASC,
          nullsLast ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST);
    }
    return order.build();
  }

  static List<Term> partitionTerms(Schema schema, List<String> values) {
    List<Term> terms = new ArrayList<>();
    for (String item : Columns.items(schema, values)) {
      Term term = Term.parse(schema, item);
      for (Term earlier : terms) {
        if (earlier.equals(term)) {
          throw new DataException("The partitioning has " + term + " twice", "Give it once.");
        }
        if (earlier.column().equals(term.column())
            && earlier.kind().isTime()
            && term.kind().isTime()) {
          throw new DataException(
              "Cannot partition by both %s and %s".formatted(earlier, term),
              "Keep the finer one: it serves filters on any span of time.");
        }
      }
      terms.add(term);
    }
    return terms;
  }

  static List<Types.NestedField> keyFields(Schema schema, List<String> values) {
    List<Types.NestedField> fields =
        Columns.items(schema, values).stream().map(name -> Columns.get(schema, name)).toList();
    for (Types.NestedField field : fields) {
      Type type = field.type();
      boolean repeated = Columns.isRepeated(schema, field);
      if (repeated
          || !type.isPrimitiveType()
          || type.typeId() == Type.TypeID.FLOAT
          || type.typeId() == Type.TypeID.DOUBLE
          || type.typeId() == Type.TypeID.UNKNOWN) {
        throw new DataException(
            "%s cannot be part of a key: it %s"
                .formatted(
                    Columns.name(schema, field),
                    repeated
                        ? "is inside a list or map"
                        : "has the type " + Columns.typeName(type)),
            "A key is made of single values other than float and double.");
      }
    }
    return fields;
  }

  /** The name, with a number after it if it is taken. The result is then taken too. */
  static String freeName(String name, Set<String> taken) {
    String free = name;
    for (int number = 2; !taken.add(free); number++) {
      free = name + "_" + number;
    }
    return free;
  }

  private static Set<Integer> ids(Stream<Types.NestedField> fields) {
    return fields.map(Types.NestedField::fieldId).collect(Collectors.toSet());
  }

  private static List<Types.NestedField> requiring(
      Set<Integer> ids, List<Types.NestedField> fields) {
    List<Types.NestedField> result = new ArrayList<>();
    for (Types.NestedField field : fields) {
      if (!ids.contains(field.fieldId())) {
        result.add(field);
      } else if (field.type() instanceof Types.StructType struct) {
        Type inner = Types.StructType.of(requiring(ids, struct.fields()));
        result.add(Types.NestedField.from(field).ofType(inner).asRequired().build());
      } else {
        result.add(field.asRequired());
      }
    }
    return result;
  }
}
