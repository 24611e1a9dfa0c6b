package io.moraine.flink;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.FlinkSchemaUtil;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.types.Types;

/** The Flink job. It is plain Iceberg: only its catalog's {@code warehouse} names a branch. */
final class EventStream {
  static final TableIdentifier TABLE = TableIdentifier.of("flink_shop", "events");
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "source", Types.StringType.get()),
          Types.NestedField.required(2, "position", Types.LongType.get()));

  private static final int EVENTS_PER_CHECKPOINT = 100;
  private static final String LOOPBACK = "127.0.0.1";

  private EventStream() {}

  static CatalogLoader catalog(URI url, String revision) {
    return CatalogLoader.rest(
        "lake",
        new org.apache.hadoop.conf.Configuration(),
        Map.of(
            "uri",
            url.resolve("/iceberg").toString(),
            "warehouse",
            revision,
            "header.X-Moraine-Author",
            "event-stream"));
  }

  /** Settings for a Flink inside this process. */
  static Configuration localFlink() {
    return new Configuration()
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(500))
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
        .set(SecurityOptions.DELEGATION_TOKENS_ENABLED, false)
        // Hadoop's shutdown hook uses the job's class loader after the job has ended.
        .set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false)
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.ADDRESS, LOOPBACK)
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(JobManagerOptions.ADDRESS, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.HOST, LOOPBACK);
  }

  /** Starts the job, which makes one commit on the branch for each checkpoint. */
  static JobClient start(Configuration flink, URI url, String branch) throws Exception {
    var environment = StreamExecutionEnvironment.createLocalEnvironment(1, flink);
    // Iceberg's own toBranch() is not used: that would be a ref inside the one table.
    IcebergSink.forRowData(events(environment, branch))
        .tableLoader(TableLoader.fromCatalog(catalog(url, branch), TABLE))
        .uidSuffix("events")
        .append();
    return environment.executeAsync("events");
  }

  /** Stands in for a topic: endless events, numbered from 0. */
  private static DataStream<RowData> events(StreamExecutionEnvironment environment, String name) {
    DataGeneratorSource<RowData> source =
        new DataGeneratorSource<>(
            position -> GenericRowData.of(StringData.fromString(name), position),
            Long.MAX_VALUE,
            RateLimiterStrategy.perCheckpoint(EVENTS_PER_CHECKPOINT),
            InternalTypeInfo.of(FlinkSchemaUtil.convert(SCHEMA)));
    return environment.fromSource(source, WatermarkStrategy.noWatermarks(), "topic").uid("topic");
  }
}
