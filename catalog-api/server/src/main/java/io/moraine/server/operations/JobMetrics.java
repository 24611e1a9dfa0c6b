package io.moraine.server.operations;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.moraine.client.api.JobState;
import io.moraine.server.job.JobKind;
import io.moraine.server.job.Jobs;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * This server's jobs, by kind and state. Every series is there from the start, so alerts see a
 * rise.
 */
@Singleton
final class JobMetrics {
  private final MeterRegistry registry;
  private final Jobs jobs;

  JobMetrics(MeterRegistry registry, Jobs jobs) {
    this.registry = registry;
    this.jobs = jobs;
  }

  void register(@Observes StartupEvent started) {
    for (JobKind kind : JobKind.values()) {
      for (JobState state : JobState.values()) {
        if (state.hasEnded()) {
          ended(kind.word(), state);
        } else {
          Gauge.builder("moraine.jobs", () -> count(kind, state))
              .description("Jobs that wait or run on this server")
              .tags("kind", kind.word(), "state", state.word())
              .register(registry);
        }
      }
    }
    jobs.onEnd(job -> ended(job.kind(), job.state()).increment());
  }

  private long count(JobKind kind, JobState state) {
    return jobs.live().stream()
        .filter(job -> job.kind().equals(kind.word()) && job.state() == state)
        .count();
  }

  private Counter ended(String kind, JobState state) {
    return Counter.builder("moraine.jobs.ended")
        .description("Jobs that ended on this server")
        .tags("kind", kind, "state", state.word())
        .register(registry);
  }
}
