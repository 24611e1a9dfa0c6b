package io.moraine.format.scan;

import io.moraine.format.rows.FieldPath;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns that an equality delete compares, which may be nested or dropped since. */
final class EqualityKey {
  private final Schema schema;
  private final List<int[]> positions;

  /** Earlier schemas of the list win, unless a later one has the field with a wider type. */
  EqualityKey(Set<Integer> fieldIds, List<Schema> schemas) {
    List<FieldPath> paths =
        new TreeSet<>(fieldIds).stream().map(id -> pathOf(id, schemas)).toList();
    schema = new Schema(fields(paths.stream().map(FieldPath::chain).toList(), 0));
    positions = paths.stream().map(path -> path.positionsIn(schema)).toList();
  }

  /** What to read from the data file and from the delete file. */
  Schema schema() {
    return schema;
  }

  /** Equal for rows that match. Null matches null. */
  List<?> of(Record row) {
    @Nullable Object[] key = new Object[positions.size()];
    for (int at = 0; at < key.length; at++) {
      Object value = FieldPath.valueAt(row, positions.get(at));
      key[at] = value instanceof byte[] fixed ? ByteBuffer.wrap(fixed) : value;
    }
    return Arrays.asList(key);
  }

  private static FieldPath pathOf(int id, List<Schema> schemas) {
    Schema best = null;
    for (Schema schema : schemas) {
      Type type = schema.findType(id);
      if (type != null && (best == null || isWider(type, best.findType(id)))) {
        best = schema;
      }
    }
    if (best == null) {
      throw new IllegalArgumentException("it compares field %d, which no schema has".formatted(id));
    }
    return FieldPath.of(best, id);
  }

  private static boolean isWider(Type type, Type than) {
    return type.isPrimitiveType()
        && !type.equals(than)
        && TypeUtil.isPromotionAllowed(than, type.asPrimitiveType());
  }

  /** Named by id, because a dropped column and its successor may share a name. */
  private static List<Types.NestedField> fields(List<List<Types.NestedField>> chains, int depth) {
    Map<Integer, List<List<Types.NestedField>>> byId = new TreeMap<>();
    for (List<Types.NestedField> chain : chains) {
      byId.computeIfAbsent(chain.get(depth).fieldId(), id -> new ArrayList<>()).add(chain);
    }
    List<Types.NestedField> fields = new ArrayList<>();
    byId.forEach(
        (id, below) -> {
          List<Types.NestedField> first = below.get(0);
          var field = Types.NestedField.from(first.get(depth)).withName("field_" + id).asOptional();
          if (first.size() > depth + 1) {
            field.ofType(Types.StructType.of(fields(below, depth + 1)));
          }
          fields.add(field.build());
        });
    return fields;
  }
}
