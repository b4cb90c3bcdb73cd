package io.millrace.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.debezium.connector.vitess.VitessConnector;
import io.debezium.connector.vitess.VitessConnectorTask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.apache.kafka.connect.transforms.Transformation;

/**
 * Debezium's real tasks, the real transforms and the real JSON converter, with no broker between.
 * Rows go to ClickHouse as its sink connector sends them without schemas: as JSONEachRow.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
final class RealConnect implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<Map<String, ?>, Map<String, ?>> offsets = new LinkedHashMap<>();
  private final List<VitessConnectorTask> tasks = new ArrayList<>();
  private final List<Transformation> sourceChain;
  private final List<Transformation> sinkChain;
  private final JsonConverter converter = new JsonConverter();
  private final Consumer<String> insert;
  private int written;

  /**
   * @param storedOffsets as Connect's REST interface has them; null for none
   * @param insert takes lines of JSON
   */
  RealConnect(
      Map<String, String> source,
      Map<String, String> sink,
      String storedOffsets,
      Consumer<String> insert)
      throws Exception {
    this.insert = insert;
    sourceChain = chainOf(source);
    sinkChain = chainOf(sink);
    converter.configure(Map.of("schemas.enable", "false"), false);
    for (JsonNode entry :
        JSON.readTree(storedOffsets == null ? "{}" : storedOffsets).path("offsets")) {
      offsets.put(
          JSON.convertValue(entry.get("partition"), Map.class),
          JSON.convertValue(entry.get("offset"), Map.class));
    }
    Worker worker = new Worker();
    VitessConnector connector = new VitessConnector();
    connector.initialize(worker);
    connector.start(source);
    for (Map<String, String> config :
        connector.taskConfigs(Integer.parseInt(source.get("tasks.max")))) {
      VitessConnectorTask task = new VitessConnectorTask();
      task.initialize(worker);
      task.start(config);
      tasks.add(task);
    }
  }

  static Map<String, String> configOf(Path file) throws IOException {
    return JSON.convertValue(JSON.readTree(file.toFile()).get("config"), Map.class);
  }

  /** Moves what is waiting, and returns how many rows have been written in all. */
  int pump() throws Exception {
    StringBuilder lines = new StringBuilder();
    for (VitessConnectorTask task : tasks) {
      for (SourceRecord record : requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
        offsets.put(record.sourcePartition(), record.sourceOffset());
        ConnectRecord published = apply(sourceChain, record);
        if (published != null) {
          SchemaAndValue value =
              converter.toConnectData(
                  "t", converter.fromConnectData("t", published.valueSchema(), published.value()));
          ConnectRecord consumed =
              apply(
                  sinkChain,
                  new SinkRecord(published.topic(), 0, null, null, null, value.value(), written));
          if (consumed != null && consumed.value() != null) {
            lines.append(JSON.writeValueAsString(consumed.value())).append('\n');
            written++;
          }
        }
      }
    }
    if (!lines.isEmpty()) {
      insert.accept(lines.toString());
    }
    return written;
  }

  /** As GET /connectors/NAME/offsets answers. */
  String offsets() throws IOException {
    return JSON.writeValueAsString(
        Map.of(
            "offsets",
            offsets.entrySet().stream()
                .map(entry -> Map.of("offset", entry.getValue(), "partition", entry.getKey()))
                .toList()));
  }

  @Override
  public void close() {
    tasks.forEach(VitessConnectorTask::stop);
  }

  private static ConnectRecord apply(List<Transformation> chain, ConnectRecord record) {
    ConnectRecord current = record;
    for (Transformation step : chain) {
      current = current == null ? null : step.apply(current);
    }
    return current;
  }

  private static List<Transformation> chainOf(Map<String, String> config) throws Exception {
    List<Transformation> chain = new ArrayList<>();
    for (String alias :
        config.containsKey("transforms") ? config.get("transforms").split(",") : new String[0]) {
      String prefix = "transforms." + alias + ".";
      Transformation step =
          Class.forName(config.get(prefix + "type"))
              .asSubclass(Transformation.class)
              .getConstructor()
              .newInstance();
      step.configure(
          config.keySet().stream()
              .filter(key -> key.startsWith(prefix))
              .collect(toMap(key -> key.substring(prefix.length()), config::get)));
      chain.add(step);
    }
    return chain;
  }

  private final class Worker
      implements SourceTaskContext, SourceConnectorContext, OffsetStorageReader {
    @Override
    public Map<String, String> configs() {
      return Map.of();
    }

    @Override
    public OffsetStorageReader offsetStorageReader() {
      return this;
    }

    @Override
    public PluginMetrics pluginMetrics() {
      return null;
    }

    @Override
    public void requestTaskReconfiguration() {}

    @Override
    public void raiseError(Exception failure) {
      throw new IllegalStateException(failure);
    }

    @Override
    public <T> Map<String, Object> offset(Map<String, T> partition) {
      return (Map<String, Object>) offsets.get(partition);
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(
        Collection<Map<String, T>> partitions) {
      Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
      partitions.forEach(partition -> found.put(partition, offset(partition)));
      return found;
    }
  }
}
