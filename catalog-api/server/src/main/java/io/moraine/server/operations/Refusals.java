package io.moraine.server.operations;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Counts the requests that were turned away. */
@Singleton
final class Refusals {
  private final Map<Refusal, Counter> counters = new EnumMap<>(Refusal.class);

  Refusals(MeterRegistry registry) {
    for (Refusal reason : Refusal.values()) {
      counters.put(
          reason,
          Counter.builder("moraine.requests.refused")
              .description("Requests that were turned away, and slow clients that were dropped")
              .tag("reason", reason.name().toLowerCase(Locale.ROOT))
              .register(registry));
    }
  }

  void count(Refusal reason) {
    requireNonNull(counters.get(reason)).increment();
  }
}
