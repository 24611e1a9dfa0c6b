package io.moraine.core.ref;

import io.moraine.core.error.CatalogException;
import io.moraine.core.policy.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** How long a branch is to live: until a time, until it is idle, or whichever comes first. */
public record Lifetime(@Nullable Instant latest, @Nullable Duration whenIdle) {
  private static final int MAX_YEAR = 9999;

  public Lifetime {
    if (latest == null && whenIdle == null) {
      throw CatalogException.invalid("A lifetime needs a time, a duration or an idle time");
    } else if (whenIdle != null && whenIdle.isZero()) {
      throw CatalogException.invalid("The idle time must be longer than zero");
    }
  }

  /** From the texts of a request. */
  public static Lifetime parse(
      @Nullable String at, @Nullable String in, @Nullable String whenIdle, Instant now) {
    if (at != null && in != null) {
      throw CatalogException.invalid("Give either the time of expiry or the duration until then");
    }
    Instant latest = at == null ? null : time(at);
    if (in != null) {
      latest = now.plus(Durations.parse("The time until expiry", in));
    }
    if (latest != null && !latest.isAfter(now)) {
      throw CatalogException.invalid("The time of expiry must be in the future")
          .withHint("`moraine branch -d` deletes a branch now.");
    }
    return new Lifetime(
        latest, whenIdle == null ? null : Durations.parse("The idle time", whenIdle));
  }

  private static Instant time(String text) {
    try {
      TemporalAccessor parsed =
          text.contains("T")
              ? DateTimeFormatter.ISO_DATE_TIME.parseBest(
                  text, OffsetDateTime::from, LocalDateTime::from)
              : LocalDate.parse(text).atStartOfDay();
      OffsetDateTime time =
          parsed instanceof LocalDateTime local
              ? local.atOffset(ZoneOffset.UTC)
              : OffsetDateTime.from(parsed);
      if (time.getYear() > MAX_YEAR) {
        throw new DateTimeException("The year has more than four digits");
      }
      return time.toInstant();
    } catch (DateTimeException e) {
      throw CatalogException.invalid("'%s' is not an ISO 8601 time".formatted(text))
          .withHint("Write it as 2026-03-01T09:30:00Z. Without an offset it is UTC.");
    }
  }
}
