package io.millrace.benchmark.contender;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Form;
import io.millrace.benchmark.data.Targets;
import io.millrace.model.Json;
import io.millrace.testbed.Sandbox;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.NewTopic;

/** Debezium's Vitess connector, a topic per table, and ClickHouse's Kafka engine. */
public record Connect(KafkaStack stack, Form form) implements Contender {
  @Override
  public Run start(Task task) throws Exception {
    String name = task.targets().database();
    List<String> tables = task.backlog().rowset().tableNames();
    List<String> topics =
        tables.stream().map(table -> name + "." + task.backlog().keyspace() + "." + table).toList();
    stack
        .admin()
        .createTopics(topics.stream().map(topic -> new NewTopic(topic, 1, (short) 1)).toList())
        .all()
        .get();
    consume(task.targets(), topics);
    stack.call("PUT", "/connectors/" + name + "/config", Json.write(connector(task)));
    return new Run() {
      @Override
      public List<ProcessHandle> processes() {
        return stack.servers().stream()
            .flatMap(server -> Processes.javaOf(server).stream())
            .toList();
      }

      @Override
      public void requireRunning() throws IOException {
        for (Sandbox.Server server : stack.servers()) {
          Processes.requireRunning(server);
        }
        String status = stack.call("GET", "/connectors/" + name + "/status", "");
        if (status.contains("FAILED")) {
          throw new IOException("The connector has failed: " + status);
        }
      }

      @Override
      public void close() throws IOException {
        stack.call("DELETE", "/connectors/" + name, "");
        task.targets().server().query("DROP TABLE " + name + ".queue SYNC");
        stack.admin().deleteTopics(topics).all().toCompletionStage().toCompletableFuture().join();
      }
    };
  }

  /** Returns once the consumer has its partitions, so that joining is not measured. */
  private void consume(Targets targets, List<String> topics) throws Exception {
    String database = targets.database();
    targets.createTables();
    targets
        .server()
        .query(
            KafkaStack.settings(
                "queue.sql",
                Map.of(
                    "database",
                    database,
                    "columns",
                    form.columns(targets.rowset()),
                    "broker",
                    stack.bootstrap(),
                    "topics",
                    String.join(",", topics))));
    for (int index = 0; index < topics.size(); index++) {
      String table = database + "." + targets.rowset().tableNames().get(index);
      targets
          .server()
          .query(
              "CREATE MATERIALIZED VIEW %s_feed TO %s AS SELECT * FROM %s.queue WHERE _topic = '%s'"
                  .formatted(table, table, database, topics.get(index)));
    }
    Sandbox.await(
        stack.servers().get(0),
        () ->
            targets
                .server()
                .query(
                    "SELECT sum(length(assignments.topic)) FROM system.kafka_consumers WHERE database = '"
                        + database
                        + "'")
                .equals(Integer.toString(topics.size())));
  }

  private Properties connector(Task task) throws IOException {
    Backlog backlog = task.backlog();
    String shard = backlog.rowset().keyspace().shards().get(0);
    String position = backlog.isCopy() ? "" : requireNonNull(backlog.start().get(shard));
    Properties config = new Properties();
    config.load(
        new StringReader(
            KafkaStack.settings(
                "connector.properties",
                Map.of(
                    "name",
                    task.targets().database(),
                    "port",
                    task.endpoint().split(":")[1],
                    "keyspace",
                    backlog.keyspace(),
                    "shard",
                    shard,
                    "tables",
                    backlog.keyspace() + ".orders_.*",
                    "snapshot",
                    backlog.isCopy() ? "initial" : "never"))));
    if (!backlog.isCopy()) {
      config.setProperty(
          "vitess.vgtid",
          Json.write(
              List.of(Map.of("keyspace", backlog.keyspace(), "shard", shard, "gtid", position))));
    }
    form.transform().forEach((key, value) -> config.setProperty("transforms.chain." + key, value));
    return config;
  }
}
