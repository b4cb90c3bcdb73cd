package io.millrace.check;

import io.millrace.check.schema.TargetTable;
import io.millrace.model.Place;
import io.millrace.transform.Chain;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.step.Condition;
import io.millrace.transform.step.Converter;
import io.millrace.transform.step.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What takes a connector's records into ClickHouse, with every transform on the way there. */
public record Receiver(Kind kind, Chain chain, Routes routes) {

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
    if (sink.bool(Steps.SINK_UNWRAP, false)) {
      all.add(
          new StepSettings(
              "sink", Steps.SINK_UNWRAP, Options.none(sink.placeOf(Steps.SINK_UNWRAP))));
    }
    Condition subscription =
        sink.find("topics", "topics.regex").isPresent()
            ? Condition.onTopic(routes::reads)
            : Condition.ALWAYS;
    return new Receiver(kind, new Chain(all, version, subscription), routes);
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
    return of(
        known ? Kind.CLICKHOUSE_CONNECTOR : Kind.UNKNOWN,
        stepsOf(source.options(), sink),
        source.version(),
        routes);
  }

  public static Receiver ofKafkaTable(Connector source, TargetTable table) {
    String format =
        table
            .kafkaSetting("kafka_format", 3)
            .map(Option::value)
            .orElse("")
            .toLowerCase(Locale.ROOT);
    List<StepSettings> steps = new ArrayList<>(StepSettings.listedIn(source.options()));
    if (format.startsWith("json")) {
      steps.add(converter(Converter.JSON, false, source.options()));
      if (source.options().bool("value.converter.schemas.enable", false)) {
        Place place = source.options().placeOf("value.converter.schemas.enable");
        steps.add(
            new StepSettings(
                "value.converter.schemas.enable",
                "HoistField$Value",
                new Options(place, List.of(new Option("field", "payload", place)))));
      }
    }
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
        format.matches("jsonas.*|lineasstring|rawblob") ? Kind.KAFKA_ENGINE_RAW : Kind.KAFKA_ENGINE,
        steps,
        source.version(),
        routes);
  }

  /** The source's transforms, the converter, and the sink's. */
  public static List<StepSettings> stepsOf(Options source, Options sink) {
    List<StepSettings> steps = new ArrayList<>(StepSettings.listedIn(source));
    Options owner =
        sink.find("value.converter", "value.converter.schemas.enable", "input.data.format")
                .isPresent()
            ? sink
            : source;
    String format =
        owner.find("input.data.format", "output.data.format").map(Option::value).orElse("");
    String type = owner.text("value.converter", Converter.JSON);
    boolean schemaless =
        format.equalsIgnoreCase("JSON")
            || type.matches("(?i).*(string|bytearray)converter")
            || (type.matches("(?i)(.*\\.)?jsonconverter")
                && !owner.bool("value.converter.schemas.enable", true))
            || sink.bool("bypassRowBinary", false);
    // With schemas every converter gives the same records.
    steps.add(
        converter(
            Converter.JSON,
            !schemaless,
            new Options(owner.placeOf("value.converter"), source.all())));
    steps.addAll(StepSettings.listedIn(sink));
    return steps;
  }

  private static StepSettings converter(String type, boolean schemas, Options source) {
    List<Option> options =
        new ArrayList<>(
            List.of(new Option("schemas.enable", Boolean.toString(schemas), source.place())));
    source
        .find("value.converter.decimal.format", "json.output.decimal.format")
        .ifPresent(
            format -> options.add(new Option("decimal.format", format.value(), format.place())));
    return new StepSettings("converter", type, new Options(source.place(), options));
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
