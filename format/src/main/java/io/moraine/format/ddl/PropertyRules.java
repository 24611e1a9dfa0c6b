package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.PropertyUtil;

/** Refuses table properties that Iceberg would ignore, or that would fail the next write. */
final class PropertyRules {
  private static final int DEFAULT_FORMAT_VERSION = 2;
  private static final Pattern WHOLE_NUMBER_KEY =
      Pattern.compile("(write|read|commit|history)\\.(?!.*\\.column\\.).*(-bytes|-ms|num-retries)");
  private static final Map<String, List<String>> CHOICES =
      Map.of(
          TableProperties.FORMAT_VERSION,
          List.of("1", "2", "3"),
          TableProperties.DEFAULT_FILE_FORMAT,
          List.of("parquet", "avro", "orc"),
          TableProperties.WRITE_DISTRIBUTION_MODE,
          List.of("none", "hash", "range"));

  private PropertyRules() {}

  static void check(Schema schema, String key, String value) {
    List<String> choices = CHOICES.get(key);
    if (choices == null && TableProperties.RESERVED_PROPERTIES.contains(key)) {
      throw new DataException(key + " is kept by Iceberg itself, and cannot be set as a property");
    }
    if (choices != null && !choices.contains(value.toLowerCase(Locale.ROOT))) {
      throw new DataException(
          "%s cannot be '%s'".formatted(key, value), "Give one of " + String.join(", ", choices));
    }
    if (WHOLE_NUMBER_KEY.matcher(key).matches() && !value.matches("\\d{1,19}")) {
      throw new DataException(
          "%s cannot be '%s'".formatted(key, value), "Give a whole number, without a unit.");
    }
    try {
      MetricsConfig.validate(Map.of(key, value), schema);
    } catch (ValidationException e) {
      throw new DataException(
          "The property " + key + " names a column that the table lacks",
          "Type the column's name in its own letter case.");
    }
  }

  static int formatVersion(Map<String, String> properties) {
    return PropertyUtil.propertyAsInt(
        properties, TableProperties.FORMAT_VERSION, DEFAULT_FORMAT_VERSION);
  }
}
