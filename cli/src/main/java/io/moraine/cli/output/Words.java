package io.moraine.cli.output;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How ids, times and amounts are spelled, the same in every command and locale. */
public final class Words {
  private static final int SHORT_ID_LENGTH = 12;
  private static final int BAR_CELLS = 20;
  private static final List<String> BYTE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Words() {}

  public static String shortId(String commit) {
    return commit.substring(0, Math.min(SHORT_ID_LENGTH, commit.length()));
  }

  public static Line commit(String id) {
    return Style.COMMIT.of(shortId(id));
  }

  /** At most so many characters of a text, and dots if there were more. */
  public static String shortened(String text, int chars) {
    return text.codePointCount(0, text.length()) <= chars
        ? text
        : text.substring(0, text.offsetByCodePoints(0, chars)) + "...";
  }

  /** The first line of a message. */
  public static String subject(String message) {
    return message.lines().findFirst().orElse("");
  }

  /** In the form that {@code BRANCH@TIME} takes. */
  public static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  public static String number(long value) {
    // Without a locale, none of its symbols are looked up.
    return String.format((Locale) null, "%,d", value);
  }

  /** Such as "1 row" or "1,200 rows". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  public static String bytes(long value) {
    if (value < 1024) {
      return value + " B";
    }
    double scaled = value / 1024.0;
    int unit = 0;
    for (; Math.round(scaled * 10) >= 10240; unit++) {
      scaled /= 1024;
    }
    return Math.round(scaled * 10) / 10.0 + " " + BYTE_UNITS.get(unit);
  }

  /** As options and JSON spell it, such as {@code overwrite-partitions}. */
  public static String constant(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** A progress bar that is filled to a share between 0 and 1. */
  public static String bar(double share) {
    int filled = (int) (BAR_CELLS * Math.min(1, share));
    return "[" + "#".repeat(filled) + " ".repeat(BAR_CELLS - filled) + "]";
  }

  /** A {@code moraine} command that is safe to paste into a shell. */
  public static String command(List<String> arguments) {
    return "moraine " + arguments.stream().map(Escapes::shellWord).collect(Collectors.joining(" "));
  }
}
