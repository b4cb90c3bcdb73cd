package io.millrace.transform;

import static java.util.stream.Collectors.toMap;

import io.millrace.transform.step.Converter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;

/** Runs the real classes, as a worker does. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class RealChain {
  private final List<BiFunction<ConnectRecord, Instant, ConnectRecord>> steps = new ArrayList<>();

  RealChain(List<StepSettings> chain) throws Exception {
    for (StepSettings step : chain) {
      steps.add(Converter.isOne(step) ? throughKafka(step) : transform(step));
    }
  }

  /** Returns null for a record that is dropped. */
  ConnectRecord apply(ConnectRecord record, Instant now) {
    ConnectRecord current = record;
    for (int index = 0; index < steps.size() && current != null; index++) {
      current = steps.get(index).apply(current, now);
    }
    return current;
  }

  private static BiFunction<ConnectRecord, Instant, ConnectRecord> transform(StepSettings step)
      throws Exception {
    Transformation transformation =
        Class.forName(step.type()).asSubclass(Transformation.class).getConstructor().newInstance();
    transformation.configure(mapOf(step));
    if (step.predicate() == null) {
      return (record, now) -> transformation.apply(record);
    }
    Predicate predicate =
        Class.forName(step.predicate().type())
            .asSubclass(Predicate.class)
            .getConstructor()
            .newInstance();
    predicate.configure(mapOf(step.predicate()));
    return (record, now) ->
        predicate.test(record) != step.negate() ? transformation.apply(record) : record;
  }

  private static BiFunction<ConnectRecord, Instant, ConnectRecord> throughKafka(StepSettings step) {
    JsonConverter json = new JsonConverter();
    json.configure(mapOf(step), false);
    return (record, now) -> {
      // With schemas, a converter gives back what it was given.
      boolean schemas = step.options().bool("schemas.enable", true);
      SchemaAndValue key =
          schemas
              ? new SchemaAndValue(record.keySchema(), record.key())
              : json.toConnectData(
                  "t", json.fromConnectData("t", record.keySchema(), record.key()));
      SchemaAndValue value =
          schemas
              ? new SchemaAndValue(record.valueSchema(), record.value())
              : json.toConnectData(
                  "t", json.fromConnectData("t", record.valueSchema(), record.value()));
      return new SinkRecord(
          record.topic(),
          0,
          key.schema(),
          key.value(),
          value.schema(),
          value.value(),
          ChronoUnit.MICROS.between(Instant.EPOCH, now),
          now.toEpochMilli(),
          TimestampType.CREATE_TIME,
          record.headers());
    };
  }

  private static Map<String, String> mapOf(StepSettings step) {
    return step.options().all().stream().collect(toMap(Option::key, Option::value));
  }
}
