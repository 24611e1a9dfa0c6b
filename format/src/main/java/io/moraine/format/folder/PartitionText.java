package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import io.moraine.format.value.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Partition values as Hive's folders and Delta's log spell them. */
final class PartitionText {
  private static final int LONG_PRECISION = 20;
  private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");

  /** Spark also takes 12d and 1e5 for numbers, which in a folder's name are ids. */
  private static final Pattern FRACTION =
      Pattern.compile("[+-]?(\\d*\\.\\d+([eE][+-]?\\d{1,3})?|Infinity)|NaN");

  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?");
  private static final Pattern WITH_OFFSET = Pattern.compile("(.*T.*)(Z|[+-]\\d\\d(:?\\d\\d)?)");
  private static final Set<TypeID> TYPES =
      EnumSet.of(
          TypeID.STRING,
          TypeID.BOOLEAN,
          TypeID.INTEGER,
          TypeID.LONG,
          TypeID.FLOAT,
          TypeID.DOUBLE,
          TypeID.DECIMAL,
          TypeID.DATE,
          TypeID.TIMESTAMP);

  private PartitionText() {}

  static boolean spells(Type type) {
    return TYPES.contains(type.typeId());
  }

  /** The narrowest type that holds all values, in Spark's order. */
  static Type.PrimitiveType infer(Collection<String> values) {
    if (values.isEmpty()) {
      return Types.StringType.get();
    } else if (values.stream().allMatch(is(WHOLE, Types.IntegerType.get()))) {
      return Types.IntegerType.get();
    } else if (values.stream().allMatch(is(WHOLE, Types.LongType.get()))) {
      return Types.LongType.get();
    } else if (values.stream()
        .allMatch(is(WHOLE, Types.DecimalType.of(Decimals.MAX_PRECISION, 0)))) {
      int digits =
          values.stream().mapToInt(text -> new BigDecimal(text).precision()).max().orElse(0);
      return Types.DecimalType.of(Math.max(digits, LONG_PRECISION), 0);
    } else if (values.stream()
        .allMatch(is(FRACTION, Types.DoubleType.get()).or(is(WHOLE, Types.IntegerType.get())))) {
      return Types.DoubleType.get();
    }
    Predicate<String> isDay = is(DAY, Types.DateType.get());
    if (values.stream().allMatch(isDay)) {
      return Types.DateType.get();
    }
    return values.stream().allMatch(isDay.or(is(TIME, Types.TimestampType.withoutZone())))
        ? Types.TimestampType.withZone()
        : Types.StringType.get();
  }

  private static Predicate<String> is(Pattern spelling, Type type) {
    return text -> spelling.matcher(text).matches() && tryParse(type, text, null) != null;
  }

  /** Whether a text would do for a {@code timestamptz}, once its zone is known. */
  static boolean isTime(String text) {
    return tryParse(Types.TimestampType.withZone(), text, ZoneOffset.UTC) != null;
  }

  /** Whether a text means a different instant in each zone. */
  static boolean needsZone(Type type, String text) {
    return type.equals(Types.TimestampType.withZone())
        && tryParse(Types.TimestampType.withoutZone(), text, null) != null;
  }

  /** The value in Iceberg's internal form. */
  static Object parse(String column, Type type, String text, @Nullable ZoneId zone) {
    Object value = tryParse(type, text, zone);
    if (value == null) {
      throw new DataException(
          "its partition has '%s' for %s, which is not of the type %s"
              .formatted(text, column, type));
    }
    return value;
  }

  private static @Nullable Object tryParse(Type type, String text, @Nullable ZoneId zone) {
    try {
      return switch (type.typeId()) {
        case STRING -> text;
        case BOOLEAN ->
            Set.of("true", "false").contains(text.toLowerCase(Locale.ROOT))
                ? Boolean.valueOf(text)
                : null;
        case INTEGER -> Integer.valueOf(text);
        case LONG -> Long.valueOf(text);
        case FLOAT -> isFloating(text) ? Float.valueOf(text) : null;
        case DOUBLE -> isFloating(text) ? Double.valueOf(text) : null;
        case DECIMAL -> decimal((Types.DecimalType) type, text);
        case DATE -> DateTimeUtil.daysFromDate(LocalDate.parse(text));
        case TIMESTAMP -> micros((Types.TimestampType) type, text, zone);
        default -> null;
      };
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  private static boolean isFloating(String text) {
    return NUMBER.matcher(text).matches() || FRACTION.matcher(text).matches();
  }

  private static @Nullable BigDecimal decimal(Types.DecimalType type, String text) {
    if (!NUMBER.matcher(text).matches()) {
      return null;
    }
    BigDecimal value = new BigDecimal(text).setScale(type.scale(), RoundingMode.UNNECESSARY);
    return value.precision() <= type.precision() ? value : null;
  }

  private static @Nullable Long micros(
      Types.TimestampType type, String text, @Nullable ZoneId zone) {
    String iso = DAY.matcher(text).matches() ? text + "T00:00" : text.replace(' ', 'T');
    Matcher withOffset = WITH_OFFSET.matcher(iso);
    boolean hasOffset = withOffset.matches();
    LocalDateTime local = LocalDateTime.parse(hasOffset ? withOffset.group(1) : iso);
    if (!local.truncatedTo(ChronoUnit.MICROS).equals(local)) {
      return null;
    } else if (!type.shouldAdjustToUTC()) {
      return hasOffset ? null : DateTimeUtil.microsFromTimestamp(local);
    }
    ZoneId own = hasOffset ? ZoneOffset.of(withOffset.group(2)) : zone;
    return own == null ? null : DateTimeUtil.microsFromInstant(local.atZone(own).toInstant());
  }
}
