package io.moraine.core.policy;

import io.moraine.core.error.CatalogException;
import io.moraine.format.value.BadValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them in policies, requests and flags. */
public final class Durations {
  static final String EXAMPLES = "a time such as 90s, 30m, 24h or 7d";

  /** Keeps every sum with the present within four-digit years. */
  public static final Duration MAX = Duration.ofDays(999_999);

  private static final Pattern TEXT = Pattern.compile("0|(0|[1-9][0-9]{0,10})([smhd])");
  private static final String UNITS = "dhms";
  private static final List<Long> UNIT_SECONDS = List.of(86_400L, 3600L, 60L, 1L);

  private Durations() {}

  /** Reads the value of a request's field, which may be zero. */
  public static Duration parse(String field, String text) {
    return read(text)
        .orElseThrow(
            () ->
                CatalogException.invalid(
                        "%s must be %s, not %s".formatted(field, EXAMPLES, BadValue.shown(text)))
                    .withHint("The units are seconds, minutes, hours and days, up to 999999d."));
  }

  static Optional<Duration> read(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    long seconds =
        parts.group(1) == null
            ? 0
            : Long.parseLong(parts.group(1)) * UNIT_SECONDS.get(UNITS.indexOf(parts.group(2)));
    return Optional.of(Duration.ofSeconds(seconds)).filter(time -> time.compareTo(MAX) <= 0);
  }

  /** In the largest unit that keeps it exact, so that it can be read back. */
  public static String text(Duration time) {
    long seconds = time.toSeconds();
    int unit = seconds == 0 ? UNITS.length() - 1 : 0;
    while (seconds % UNIT_SECONDS.get(unit) != 0) {
      unit++;
    }
    return seconds / UNIT_SECONDS.get(unit) + UNITS.substring(unit, unit + 1);
  }
}
