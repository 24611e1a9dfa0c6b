package io.moraine.format.value;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Turns dates and times into the numbers that Iceberg stores, and never drops a digit. */
public final class Times {
  private static final long NANOS_PER_MICRO = 1000;

  private Times() {}

  /**
   * The value for a date or timestamp column.
   *
   * @param zone settles a time without an offset in a column with one, and the reverse
   */
  public static Object stored(
      LocalDateTime local, @Nullable ZoneOffset offset, Type type, @Nullable ZoneId zone) {
    LocalDateTime time = local;
    if (hasZone(type)) {
      time =
          local.minusSeconds((offset == null ? offsetOf(local, zone) : offset).getTotalSeconds());
    } else if (offset != null && zone != null) {
      time = local.atOffset(offset).atZoneSameInstant(zone).toLocalDateTime();
    } else if (offset != null && !offset.equals(ZoneOffset.UTC)) {
      throw new BadValue(
          "%s has an offset, which a %s cannot hold".formatted(local.atOffset(offset), type),
          "Say in which zone the column's times are, as with --timezone UTC.");
    }
    if (type.typeId() == TypeID.DATE) {
      if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw new BadValue(time + " has a time of day, which a date cannot hold", null);
      }
      return DateTimeUtil.daysFromDate(time.toLocalDate());
    }
    try {
      long seconds = time.toEpochSecond(ZoneOffset.UTC);
      long nanos = time.getLong(ChronoField.NANO_OF_SECOND);
      return type.typeId() == TypeID.TIMESTAMP_NANO
          ? sum(seconds, 1_000_000_000, nanos)
          : sum(seconds, 1_000_000, micros(nanos, time));
    } catch (ArithmeticException e) {
      throw new BadValue("%s is out of the range of a %s".formatted(time, type), null);
    }
  }

  public static long stored(LocalTime time) {
    return micros(time.toNanoOfDay(), time);
  }

  public static boolean hasZone(Type type) {
    return type instanceof Types.TimestampType micros
        ? micros.shouldAdjustToUTC()
        : type instanceof Types.TimestampNanoType nanos && nanos.shouldAdjustToUTC();
  }

  public static boolean holdsDates(Type type) {
    TypeID id = type.typeId();
    return id == TypeID.DATE || id == TypeID.TIMESTAMP || id == TypeID.TIMESTAMP_NANO;
  }

  /** The earliest second is in range only with its fraction. */
  private static long sum(long seconds, long unitsPerSecond, long fraction) {
    long borrowed = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + borrowed, unitsPerSecond),
        fraction - borrowed * unitsPerSecond);
  }

  private static long micros(long nanos, Object time) {
    if (nanos % NANOS_PER_MICRO != 0) {
      throw new BadValue(
          time + " is finer than the column's microseconds",
          "A new table holds nanoseconds with --type COLUMN=timestamp_ns (or timestamptz_ns) and"
              + " --property format-version=3.");
    }
    return nanos / NANOS_PER_MICRO;
  }

  private static ZoneOffset offsetOf(LocalDateTime local, @Nullable ZoneId zone) {
    List<ZoneOffset> offsets =
        zone == null ? List.of(ZoneOffset.UTC) : zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new BadValue(
          "%s %s in %s, where the clocks changed"
              .formatted(local, offsets.isEmpty() ? "never happened" : "happened twice", zone),
          "Write that time with its offset.");
    }
    return offsets.get(0);
  }
}
