package io.moraine.server.iceberg;

import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.metrics.CounterResult;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.ScanReport;
import org.jspecify.annotations.Nullable;

/** Sums up the reports that engines send. There is no label per table, as tables are unbounded. */
@Singleton
final class EngineMetrics {
  private final MeterRegistry registry;

  EngineMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  void record(MetricsReport report) {
    if (report instanceof ScanReport scan) {
      registry.counter("moraine.engine.scans").increment();
      add("moraine.engine.scanned.files", scan.scanMetrics().resultDataFiles());
      add("moraine.engine.scanned.bytes", scan.scanMetrics().totalFileSizeInBytes());
    } else if (report instanceof CommitReport commit) {
      registry.counter("moraine.engine.commits").increment();
      add("moraine.engine.commit.attempts", commit.commitMetrics().attempts());
      add("moraine.engine.added.rows", commit.commitMetrics().addedRecords());
    }
  }

  private void add(String name, @Nullable CounterResult count) {
    if (count != null && count.value() > 0) {
      registry.counter(name).increment((double) count.value());
    }
  }
}
