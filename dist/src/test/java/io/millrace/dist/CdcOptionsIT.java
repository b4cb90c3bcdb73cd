package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.common.sink.FlinkSinkProvider;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** The factories in their shaded jars. No server is reached. */
class CdcOptionsIT {

  private final DataSourceFactory source = CdcPipeline.factory("vitess", DataSourceFactory.class);
  private final DataSinkFactory sink = CdcPipeline.factory("clickhouse", DataSinkFactory.class);
  private final StreamExecutionEnvironment flink = OnServers.flink(1, null);
  private final Map<String, String> options =
      new HashMap<>(Map.of("endpoint", "127.0.0.1:15991", "keyspace", "k"));

  @Test
  void theManualHasEveryKeyAndAValidExample() throws IOException {
    String manual = Files.readString(Path.of("../docs/flink-cdc.md"));
    assertThat(
            Stream.<Factory>of(source, sink)
                .flatMap(
                    factory ->
                        Stream.concat(
                            factory.requiredOptions().stream(), factory.optionalOptions().stream()))
                .map(ConfigOption::key))
        .allMatch(key -> manual.contains("`" + key + "`"));

    Map<String, Map<String, Object>> example = new Yaml().load(manual.split("```yaml|```\n")[1]);
    Function<String, Factory.Context> context =
        part -> {
          Map<String, String> keys = new HashMap<>();
          example.get(part).forEach((key, value) -> keys.put(key, value.toString()));
          keys.remove("type");
          return CdcPipeline.context(
              keys, example.get("pipeline").get("schema.change.behavior").toString(), flink);
        };
    assertThat(
            source
                .createDataSource(context.apply("source"))
                .getMetadataAccessor()
                .listSchemas(null))
        .containsExactly("commerce");
    assertThat(sink.createDataSink(context.apply("sink")).getEventSinkProvider())
        .isInstanceOf(FlinkSinkProvider.class);
  }

  @ParameterizedTest
  @CsvSource({
    "keyspce, k, keyspce",
    "endpoint, vtgate, host and gRPC port",
    "tablet-type, master, tablet-type",
    "exclude-columns, card, table.column",
    "text-columns, t.(, regular expressions",
    "copy-rate, 0, at least 1",
    "password, hunter2, needs a 'username'"
  })
  void theSourceNamesAMistake(String key, String value, String message) {
    options.put(key, value);
    assertThatThrownBy(() -> CdcPipeline.source(flink, options))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theSourceRefusesAPipelineThatCouldNotRepairATable() {
    assertThatThrownBy(
            () -> source.createDataSource(CdcPipeline.context(options, "lenient", flink)))
        .hasMessageContaining("schema.change.behavior: evolve");
    assertThatThrownBy(
            () -> CdcPipeline.source(StreamExecutionEnvironment.createLocalEnvironment(), options))
        .hasMessageContaining("execution.checkpointing.interval");
  }

  @Test
  void theSinkRefusesAPasswordInItsUrlWithoutQuotingIt() {
    assertThatThrownBy(
            () ->
                sink.createDataSink(
                    CdcPipeline.context(
                        Map.of("url", "http://me:hunter2@127.0.0.1"), "evolve", flink)))
        .hasMessageContaining("no credentials")
        .hasMessageNotContaining("hunter2");
  }
}
