package io.moraine.format.cells;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;

/** One form for equal variants, whatever dictionary or shredding their writers chose. */
final class VariantBytes {
  private VariantBytes() {}

  static byte[] of(Variant variant) {
    Set<String> names = new TreeSet<>();
    collectNames(variant.value(), names);
    VariantMetadata metadata = Variants.metadata(names);
    VariantValue value = rebuilt(variant.value(), metadata);
    ByteBuffer out =
        ByteBuffer.allocate(metadata.sizeInBytes() + value.sizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    value.writeTo(out, metadata.writeTo(out, 0));
    return out.array();
  }

  static Variant read(byte[] bytes) {
    return Variant.from(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
  }

  private static void collectNames(VariantValue value, Set<String> names) {
    if (value.type() == PhysicalType.OBJECT) {
      for (String name : value.asObject().fieldNames()) {
        names.add(name);
        collectNames(value.asObject().get(name), names);
      }
    } else if (value.type() == PhysicalType.ARRAY) {
      for (int i = 0; i < value.asArray().numElements(); i++) {
        collectNames(value.asArray().get(i), names);
      }
    }
  }

  private static VariantValue rebuilt(VariantValue value, VariantMetadata metadata) {
    return switch (value.type()) {
      case OBJECT -> {
        ShreddedObject object = Variants.object(metadata);
        for (String name : value.asObject().fieldNames()) {
          object.put(name, rebuilt(value.asObject().get(name), metadata));
        }
        yield object;
      }
      case ARRAY -> {
        ValueArray array = Variants.array();
        for (int i = 0; i < value.asArray().numElements(); i++) {
          array.add(rebuilt(value.asArray().get(i), metadata));
        }
        yield array;
      }
      case INT8, INT16, INT32 -> Variants.of(((Number) value.asPrimitive().get()).longValue());
      default -> Variants.of(value.type(), value.asPrimitive().get());
    };
  }
}
