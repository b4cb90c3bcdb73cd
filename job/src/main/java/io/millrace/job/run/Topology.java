package io.millrace.job.run;

import io.millrace.check.ConnectSettings;
import io.millrace.check.operator.ShapeOperator;
import io.millrace.job.config.Pipeline;
import io.millrace.model.Mode;
import io.millrace.model.StreamEvent;
import io.millrace.model.StreamEventType;
import io.millrace.sink.SinkSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The Flink job of a pipeline, wherever it runs. */
final class Topology {
  /** Savepoints find their state by these, so they never change. */
  private static final String SOURCE_UID = "millrace-source";

  private static final String SHAPE_UID = "millrace-shape";
  private static final String SINK_UID = "millrace-sink";

  private Topology() {}

  static Configuration configuration(Pipeline pipeline) {
    return new Configuration()
        .set(PipelineOptions.NAME, "millrace " + pipeline.name())
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(CoreOptions.DEFAULT_PARALLELISM, pipeline.parallelism())
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, pipeline.checkpointInterval())
        .set(
            CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
            ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
        // Checkpoints time out while ClickHouse is down; the retry timeout decides when to stop.
        .set(
            CheckpointingOptions.CHECKPOINTING_TIMEOUT,
            pipeline.sink().settings().retryTimeout().plusMinutes(10))
        .set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, 3)
        // Source and sink retry by themselves. What is left is Flink's own trouble, and bounded.
        .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, 5)
        .set(
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
            Duration.ofMinutes(30));
  }

  /**
   * What a cluster's own configuration leaves open. Its parallelism counts if it is not the usual
   * 1.
   */
  static Configuration configurationOn(Map<String, String> cluster, Pipeline pipeline) {
    Map<String, String> own = new HashMap<>(configuration(pipeline).toMap());
    String parallelism = CoreOptions.DEFAULT_PARALLELISM.key();
    own.keySet()
        .removeIf(
            key ->
                key.equals(parallelism)
                    ? !cluster.getOrDefault(key, "1").equals("1")
                    : cluster.containsKey(key));
    if (cluster.containsKey(RestartStrategyOptions.RESTART_STRATEGY.key())) {
      own.keySet().removeIf(key -> key.startsWith("restart-strategy"));
    }
    return Configuration.fromMap(own);
  }

  static void build(Pipeline pipeline, StreamExecutionEnvironment flink) {
    DataStream<StreamEvent> events =
        flink
            .fromSource(pipeline.source(), WatermarkStrategy.noWatermarks(), "Vitess")
            .uid(SOURCE_UID);
    ConnectSettings connect = pipeline.connect();
    if (connect != null) {
      SinkSettings sink = pipeline.sink().settings();
      ShapeOperator shapes =
          new ShapeOperator(
              connect,
              layout -> sink.forLayout(layout).mode() == Mode.CONNECT,
              pipeline.sink().catalog(),
              new ShapeOperator.Faults(
                  sink.retryTimeout(),
                  sink.deadLetterTtl() != null,
                  sink.pausesBrokenTables() ? pipeline.sink().ledger() : null));
      events = events.flatMap(shapes, StreamEventType.INSTANCE).name("Transforms").uid(SHAPE_UID);
    }
    events.sinkTo(pipeline.sink()).name("ClickHouse").uid(SINK_UID);
  }
}
