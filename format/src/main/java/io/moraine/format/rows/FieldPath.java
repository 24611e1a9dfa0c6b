package io.moraine.format.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The way to a field that may be nested.
 *
 * @param chain the field, after those that hold it
 */
public record FieldPath(List<Types.NestedField> chain) {
  /** The schema must have the field. */
  public static FieldPath of(Schema schema, int fieldId) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<Types.NestedField> chain = new ArrayList<>();
    for (Integer id = fieldId; id != null; id = parents.get(id)) {
      chain.add(0, schema.findField(id));
    }
    return new FieldPath(chain);
  }

  public Types.NestedField field() {
    return chain.get(chain.size() - 1);
  }

  /** The top-level column that it is, or is in. */
  public Types.NestedField top() {
    return chain.get(0);
  }

  /** The fields that hold it, the outermost first. */
  public List<Types.NestedField> holders() {
    return chain.subList(0, chain.size() - 1);
  }

  /** Then a row has any number of its values, and it has no positions. */
  public boolean isInListOrMap() {
    return holders().stream().anyMatch(holder -> !holder.type().isStructType());
  }

  /** Its position in each struct on the way, in a row of any schema that has these field ids. */
  public int[] positionsIn(Schema schema) {
    int[] positions = new int[chain.size()];
    Type holder = schema.asStruct();
    for (int depth = 0; depth < positions.length; depth++) {
      Types.NestedField field = holder.asStructType().field(chain.get(depth).fieldId());
      positions[depth] = holder.asStructType().fields().indexOf(field);
      holder = field.type();
    }
    return positions;
  }

  /** Follows the result of {@link #positionsIn}. A field of a null struct is null. */
  public static @Nullable Object valueAt(StructLike row, int[] positions) {
    Object value = row;
    for (int depth = 0; depth < positions.length && value != null; depth++) {
      value = ((StructLike) value).get(positions[depth], Object.class);
    }
    return value;
  }
}
