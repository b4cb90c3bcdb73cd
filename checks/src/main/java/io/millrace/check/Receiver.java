package io.millrace.check;

import io.millrace.check.schema.TargetTable;
import io.millrace.model.Finding;
import io.millrace.transform.Chain;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.step.Condition;
import io.millrace.transform.step.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What takes a connector's records into ClickHouse, with every transform on the way there.
 *
 * @param fault why it cannot read what the source's converter writes, if that is so
 */
public record Receiver(Kind kind, Chain chain, Routes routes, Optional<Finding> fault) {

  /** What is known of how it writes. */
  public enum Kind {
    MILLRACE,
    CLICKHOUSE_CONNECTOR,
    /** A table with the Kafka engine. */
    KAFKA_ENGINE,
    /** The same, in a format that is not read by field. */
    KAFKA_ENGINE_RAW,
    UNKNOWN
  }

  public static Receiver of(
      Kind kind, List<StepSettings> steps, DebeziumVersion version, Routes routes) {
    List<StepSettings> all = new ArrayList<>(steps);
    Options sink = routes.options();
    for (String option : List.of(Steps.SINK_UNWRAP, Steps.SINK_JSON)) {
      if (sink.bool(option, false)) {
        all.add(new StepSettings("sink", option, Options.none(sink.placeOf(option))));
      }
    }
    Condition subscription =
        sink.find("topics", "topics.regex").isPresent()
            ? Condition.onTopic(routes::reads)
            : Condition.ALWAYS;
    return new Receiver(kind, new Chain(all, version, subscription), routes, Optional.empty());
  }

  /** A sink connector of any class. */
  public static Receiver ofConnector(Connector source, Options sink) {
    String type = sink.text("connector.class", "").toLowerCase(Locale.ROOT);
    boolean known = type.matches("(com\\.clickhouse\\..*)?clickhousesink(connector)?");
    String database = known ? sink.text("database", "") : "";
    Routes routes =
        new Routes(
            sink,
            known ? Routes.Naming.TOPIC : Routes.Naming.GUESS,
            database,
            table -> Optional.empty());
    Wire wire = Wire.toConnector(source.options(), sink, known);
    return of(
            known ? Kind.CLICKHOUSE_CONNECTOR : Kind.UNKNOWN,
            wire.between(source.options(), sink),
            source.version(),
            routes)
        .behind(wire);
  }

  public static Receiver ofKafkaTable(Connector source, TargetTable table) {
    String format =
        table
            .kafkaSetting("kafka_format", 3)
            .map(Option::value)
            .orElse("")
            .toLowerCase(Locale.ROOT);
    Wire wire = Wire.toKafkaTable(source.options(), table);
    Options topics =
        new Options(
            table.place(),
            table
                .kafkaSetting("kafka_topic_list", 1)
                .map(list -> new Option("topics", list.value(), list.place()))
                .stream()
                .toList());
    Routes routes =
        new Routes(
            topics,
            Routes.Naming.TOPIC,
            table.name().database(),
            any -> Optional.of(table.name().name()));
    return of(
            format.matches("jsonas.*|lineasstring|rawblob")
                ? Kind.KAFKA_ENGINE_RAW
                : Kind.KAFKA_ENGINE,
            wire.between(source.options(), topics),
            source.version(),
            routes)
        .behind(wire);
  }

  private Receiver behind(Wire wire) {
    return new Receiver(kind, chain, routes, wire.fault());
  }

  /** The field of a record that feeds a column. Only the Kafka engine can read a name as a path. */
  public Optional<Shape> fieldOf(Shape value, String column) {
    return value
        .find(column)
        .or(
            () ->
                kind == Kind.KAFKA_ENGINE
                    ? value.find(List.of(column.split("\\.")))
                    : Optional.empty());
  }
}
