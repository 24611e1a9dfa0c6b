package io.moraine.cli.command;

import io.moraine.cli.output.Words;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Durations as they are typed in options. The server reads the same form. */
public final class DurationText {
  private static final Pattern TEXT = Pattern.compile("0|(0|[1-9][0-9]{0,10})([smhd])");
  private static final Duration MAX = Duration.ofDays(999_999);

  private DurationText() {}

  /** A bad one is a mistake in the command line, so it does not get as far as the server. */
  public static void check(String option, @Nullable String text) {
    if (text != null && read(text).isEmpty()) {
      throw Failure.usage(
          "%s must be a time such as 90s, 30m, 24h or 7d, not '%s'"
              .formatted(option, Words.shortened(text, 40)),
          "The units are seconds, minutes, hours and days, up to 999999d.");
    }
  }

  public static Optional<Duration> read(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    if (parts.group(1) == null) {
      return Optional.of(Duration.ZERO);
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    return Optional.of(Duration.of(Long.parseLong(parts.group(1)), unit))
        .filter(time -> time.compareTo(MAX) <= 0);
  }
}
