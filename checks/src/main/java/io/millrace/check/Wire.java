package io.millrace.check;

import io.millrace.check.schema.TargetTable;
import io.millrace.model.Finding;
import io.millrace.model.Place;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.step.Converter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The way through Kafka, from a source connector's converter to one of its readers.
 *
 * @param steps what it does to a record
 * @param fault why the reader can read no row, if that is so
 */
public record Wire(List<StepSettings> steps, Optional<Finding> fault) {
  /** The step that stands for JsonConverter's wrapper, where the reader does not take it off. */
  public static final String WRAPPER = "schema-wrapper";

  /**
   * @param known whether the sink is ClickHouse's; another may decode text or bytes by itself
   */
  public static Wire toConnector(Options source, Options sink, boolean known) {
    Encoding writer = Encoding.of(source);
    Encoding reader = Encoding.of(sink);
    Place place = sink.find(Encoding.KEYS).map(Option::place).orElse(source.placeOf(Encoding.KEYS));
    Optional<Finding> fault = Optional.empty();
    if (!reader.reads(writer)
        && (known || reader != Encoding.TEXT)
        && !leftToWorker(source, sink)) {
      fault =
          Optional.of(
              mismatch(
                  writer,
                  "the sink connector reads " + reader.label(),
                  "give both connectors the same 'value.converter', with the same options.",
                  place));
    } else if (known
        && reader == Encoding.TEXT
        && !sink.text("insertFormat", "").equalsIgnoreCase("json")) {
      fault =
          Optional.of(
              Rule.CONVERTER_MISMATCH
                  .finding(
                      "",
                      "The sink connector reads each record as plain text, and its 'insertFormat' is not JSON, so no row can be read.",
                      "use JsonConverter in the sink connector, or set 'customInsertFormat' to true and 'insertFormat' to JSON.")
                  .at(place));
    }
    if (fault.isEmpty() && reader == Encoding.TEXT) {
      fault =
          StepSettings.listedIn(sink).stream()
              .findFirst()
              .filter(Wire::needsFields)
              .map(
                  step ->
                      Rule.CONVERTER_MISMATCH
                          .finding(
                              "",
                              "The sink connector reads each record as plain text, so transform "
                                  + step
                                  + " fails on it.",
                              "use JsonConverter in the sink connector.")
                          .at(step.place()));
    }
    boolean schemaless = (reader == Encoding.UNKNOWN ? writer : reader).isSchemaless();
    return new Wire(stepsOf(source, schemaless, place), fault);
  }

  static Wire toKafkaTable(Options source, TargetTable table) {
    Optional<Option> setting = table.kafkaSetting("kafka_format", 3);
    String format = setting.map(Option::value).orElse("");
    Encoding writer = Encoding.of(source);
    Encoding reader =
        Encoding.ofFormat(
            format, !table.settings().text("kafka_schema_registry_skip_bytes", "0").equals("0"));
    Optional<Finding> fault = Optional.empty();
    if (reader != Encoding.UNKNOWN && !reader.reads(writer)) {
      String fix =
          switch (writer) {
            case AVRO ->
                "set kafka_format to 'AvroConfluent', with format_avro_schema_registry_url.";
            case JSON -> "set kafka_format to 'JSONEachRow', and skip no bytes.";
            default ->
                "use JsonConverter with 'schemas.enable' false, and set kafka_format to 'JSONEachRow'.";
          };
      fault =
          Optional.of(
              mismatch(
                  writer,
                  "table " + table.name() + " reads " + format,
                  fix,
                  setting.map(Option::place).orElse(table.place())));
    }
    boolean json = reader == Encoding.JSON || reader == Encoding.REGISTRY_JSON;
    return new Wire(json ? stepsOf(source, true, source.placeOf(Encoding.KEYS)) : List.of(), fault);
  }

  /** The source's transforms, this, and the sink's transforms. */
  public List<StepSettings> between(Options source, Options sink) {
    return Stream.of(StepSettings.listedIn(source), steps, StepSettings.listedIn(sink))
        .flatMap(List::stream)
        .toList();
  }

  private static boolean needsFields(StepSettings step) {
    return step.predicate() == null
        && step.simpleType().matches("(?i)(Flatten|(Replace|Extract|Insert|Mask)Field)\\$Value");
  }

  /** With only 'schemas.enable', a side has the worker's class, which may be the other side's. */
  private static boolean leftToWorker(Options source, Options sink) {
    Predicate<Options> classless =
        side ->
            side.find(Encoding.KEYS).isPresent()
                && side.find("value.converter", "input.data.format", "output.data.format")
                    .isEmpty();
    return Stream.of(source, sink).anyMatch(classless)
        && Stream.of(source, sink)
            .map(Encoding::of)
            .anyMatch(Set.of(Encoding.AVRO, Encoding.PROTOBUF, Encoding.REGISTRY_JSON)::contains);
  }

  private static List<StepSettings> stepsOf(Options source, boolean schemaless, Place place) {
    // With schemas every converter gives the same records.
    List<Option> options =
        new ArrayList<>(
            List.of(new Option("schemas.enable", Boolean.toString(!schemaless), place)));
    source
        .find("value.converter.decimal.format", "json.output.decimal.format")
        .ifPresent(
            format -> options.add(new Option("decimal.format", format.value(), format.place())));
    StepSettings converter =
        new StepSettings("converter", Converter.JSON, new Options(place, options));
    return schemaless && Encoding.of(source) == Encoding.JSON_WITH_SCHEMAS
        ? List.of(
            converter, wrapper(source.placeOf("value.converter.schemas.enable", "value.converter")))
        : List.of(converter);
  }

  /** A tombstone gets no wrapper. */
  private static StepSettings wrapper(Place place) {
    return new StepSettings(
        WRAPPER,
        "HoistField$Value",
        new Options(place, List.of(new Option("field", "payload", place))),
        new StepSettings("tombstone", "RecordIsTombstone", Options.none(place)),
        true);
  }

  private static Finding mismatch(Encoding writer, String reading, String fix, Place place) {
    return (writer == Encoding.TEXT
            ? Rule.CONVERTER_MISMATCH.finding(
                "",
                "The source connector's converter knows no fields: it fails on a row, or writes it as Struct{id=1}, which nothing reads.",
                "use JsonConverter or AvroConverter in the source connector.")
            : Rule.CONVERTER_MISMATCH.finding(
                "",
                "The source connector writes %s, and %s, so no row can be read."
                    .formatted(writer.label(), reading),
                fix))
        .at(place);
  }
}
