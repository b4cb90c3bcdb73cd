package io.millrace.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.ClickHouseServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.pipeline.RouteMode;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.apache.flink.cdc.runtime.operators.schema.regular.SchemaOperatorFactory;
import org.apache.flink.cdc.runtime.operators.sink.DataSinkWriterOperatorFactory;
import org.apache.flink.cdc.runtime.partitioning.EventPartitioner;
import org.apache.flink.cdc.runtime.partitioning.PartitioningEventKeySelector;
import org.apache.flink.cdc.runtime.partitioning.PostPartitionProcessor;
import org.apache.flink.cdc.runtime.partitioning.RegularPrePartitionOperator;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.cdc.runtime.typeutils.PartitioningEventTypeInfo;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.shaded.guava33.com.google.common.hash.Hashing;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Finds the connectors in their shaded jars, and wires Flink CDC's own operators between them in
 * the order of its composer.
 */
final class CdcPipeline {

  private static final String SCHEMA_UID = "schema-operator";

  private CdcPipeline() {}

  static <T extends Factory> T factory(String identifier, Class<T> type) {
    List<T> found =
        ServiceLoader.load(Factory.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(factory -> factory.identifier().equals(identifier))
            .map(type::cast)
            .toList();
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  static Factory.Context context(
      Map<String, String> options, String behavior, StreamExecutionEnvironment flink) {
    return new FactoryHelper.DefaultContext(
        Configuration.fromMap(options),
        Configuration.fromMap(Map.of("schema.change.behavior", behavior)),
        CdcPipeline.class.getClassLoader(),
        flink.getConfiguration());
  }

  static DataSource source(StreamExecutionEnvironment flink, Map<String, String> options) {
    return factory("vitess", DataSourceFactory.class)
        .createDataSource(context(options, "evolve", flink));
  }

  static DataStream<Event> read(StreamExecutionEnvironment flink, Map<String, String> options) {
    FlinkSourceProvider provider =
        (FlinkSourceProvider) source(flink, options).getEventSourceProvider();
    return flink
        .fromSource(
            provider.getSource(), WatermarkStrategy.noWatermarks(), "source", new EventTypeInfo())
        .uid("source");
  }

  static void write(
      DataStream<Event> events,
      ClickHouseServer server,
      String database,
      SchemaChangeBehavior behavior) {
    StreamExecutionEnvironment flink = events.getExecutionEnvironment();
    Map<String, String> options =
        Map.of(
            "url",
            server.url(),
            "username",
            server.username(),
            "password",
            server.password(),
            "database",
            database,
            "flush-interval",
            "50ms");
    DataSink sink =
        factory("clickhouse", DataSinkFactory.class)
            .createDataSink(context(options, behavior.name(), flink));
    OperatorID schemas =
        new OperatorID(Hashing.murmur3_128(0).hashString(SCHEMA_UID, UTF_8).asBytes());
    int parallelism = flink.getParallelism();
    events
        .transform(
            "schemas",
            new EventTypeInfo(),
            new SchemaOperatorFactory(
                sink.getMetadataApplier(),
                List.of(),
                RouteMode.ALL_MATCH,
                Duration.ofMinutes(3),
                behavior,
                "UTC"))
        .uid(SCHEMA_UID)
        .transform(
            "partitions",
            new PartitioningEventTypeInfo(),
            new RegularPrePartitionOperator(
                schemas, parallelism, sink.getDataChangeEventHashFunctionProvider(parallelism)))
        .partitionCustom(new EventPartitioner(), new PartitioningEventKeySelector())
        .map(new PostPartitionProcessor(), new EventTypeInfo())
        .transform(
            "writer",
            CommittableMessageTypeInfo.noOutput(),
            new DataSinkWriterOperatorFactory<>(
                ((FlinkSinkProvider) sink.getEventSinkProvider()).getSink(), false, schemas));
  }
}
