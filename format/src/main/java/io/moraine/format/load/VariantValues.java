package io.moraine.format.load;

import static java.util.Objects.requireNonNull;

import io.moraine.format.input.JsonTrees;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.DecimalMark;
import io.moraine.format.value.Decimals;
import io.moraine.format.value.Spelling;
import io.moraine.format.value.ValueParser;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;

/** JSON as the value of a variant column. */
final class VariantValues {
  private static final ValueParser DOUBLES =
      new ValueParser(Types.DoubleType.get(), new Spelling(DecimalMark.POINT, null, null));

  private VariantValues() {}

  /**
   * Converts a tree.
   *
   * @param isText whether it comes from a format in which a string is the JSON's own text
   */
  static Variant of(Object value, boolean isText) {
    Object tree = isText && value instanceof String text ? JsonTrees.parse(text) : value;
    Set<String> keys = new TreeSet<>();
    collectKeys(tree, keys);
    VariantMetadata metadata = Variants.metadata(keys);
    return Variant.of(metadata, valueOf(tree, metadata));
  }

  private static void collectKeys(@Nullable Object tree, Set<String> keys) {
    if (tree instanceof Map<?, ?> object) {
      object.keySet().forEach(key -> keys.add(key.toString()));
      object.values().forEach(inner -> collectKeys(inner, keys));
    } else if (tree instanceof List<?> items) {
      items.forEach(item -> collectKeys(item, keys));
    }
  }

  private static VariantValue valueOf(@Nullable Object tree, VariantMetadata metadata) {
    if (tree == null) {
      return Variants.ofNull();
    } else if (tree instanceof Map<?, ?> fields) {
      ShreddedObject object = Variants.object(metadata);
      fields.forEach((key, inner) -> object.put(key.toString(), valueOf(inner, metadata)));
      return object;
    } else if (tree instanceof List<?> items) {
      ValueArray array = Variants.array();
      items.forEach(item -> array.add(valueOf(item, metadata)));
      return array;
    } else if (tree instanceof String text) {
      return Variants.of(text);
    } else if (tree instanceof Boolean truth) {
      return Variants.of(truth);
    } else if (tree instanceof JsonTrees.Numeral number) {
      return numberOf(number.text());
    }
    throw Conversions.misshapen(tree, "JSON, which a variant column takes");
  }

  private static VariantValue numberOf(String text) {
    if (!text.matches("-?[\\d.]+")) {
      return Variants.of((Double) requireNonNull(DOUBLES.parse(text)));
    }
    BigDecimal number = new BigDecimal(text);
    if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
      return Variants.of(number.longValue());
    } else if (Math.max(number.precision(), number.scale()) > Decimals.MAX_PRECISION) {
      throw new BadValue(BadValue.shown(text) + " has too many digits for a variant", null);
    }
    return Variants.of(number);
  }
}
