package io.millrace.transform;

import io.millrace.model.Place;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.step.Condition;
import io.millrace.transform.step.Converter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Builds a chain whose options mostly name fields that are there at that point. */
final class RandomChain {
  private static final String KAFKA = "org.apache.kafka.connect.transforms.";
  private static final String VITESS = "io.debezium.connector.vitess.transforms.";

  final List<StepSettings> steps = new ArrayList<>();
  private final Random random;
  private final Map<Event, Message> messages;
  private boolean consumed;

  RandomChain(Random random, Map<Event, Message> messages) {
    this.random = random;
    this.messages = messages;
    int length = 1 + random.nextInt(5);
    int kafka = random.nextInt(length + 1);
    for (int index = 0; index <= length; index++) {
      consumed = index > kafka;
      steps.add(
          index == kafka
              ? step(Converter.JSON, "schemas.enable", pick("true", "false"))
              : guarded(index == 0 || (index == 1 && kafka == 0) ? opening() : any()));
    }
  }

  static Options options(String... pairs) {
    Place place = new Place("test", 1);
    return new Options(
        place,
        IntStream.range(0, pairs.length / 2)
            .mapToObj(index -> new Option(pairs[2 * index], pairs[2 * index + 1], place))
            .toList());
  }

  private StepSettings opening() {
    return switch (random.nextInt(7)) {
      case 0, 1, 2 -> unwrap();
      case 3, 4 -> step(KAFKA + "Flatten$Value", "delimiter", pick(".", "_"));
      case 5 ->
          step(
              "org.apache.iceberg.connect.transforms.DebeziumTransform",
              "cdc.target.pattern",
              pick("{db}.{table}", "lake.{table}_x"));
      default -> any();
    };
  }

  private StepSettings unwrap() {
    return step(
        "io.debezium.transforms.ExtractNewRecordState",
        "delete.tombstone.handling.mode",
        pick("drop", "tombstone", "delete-to-tombstone", "rewrite", "rewrite-with-tombstone"),
        "add.fields",
        pick("", "op", "op:kind, table,source.ts_ms", "ts_ns,lsn,id,source.op", "vgtid,shard:id"),
        "add.fields.prefix",
        pick("__", "__", "m_", ""),
        "add.headers",
        pick("", "op", "table"),
        "route.by.field",
        pick("", "", "", "", "", "c1"));
  }

  private StepSettings any() {
    boolean key = random.nextInt(6) == 0;
    String side = key ? "$Key" : "$Value";
    String field = field(key);
    return switch (random.nextInt(21)) {
      case 0 -> step(KAFKA + "Flatten" + side, "delimiter", pick(".", "_", "__"));
      case 1 ->
          step(
              KAFKA + "ReplaceField" + side, pick("include", "exclude"), field + ", " + field(key));
      case 2 ->
          step(
              KAFKA + "ReplaceField" + side,
              "renames",
              field + ":" + "renamed" + steps.size(),
              "exclude",
              field(key));
      case 3, 4, 5 ->
          step(
              KAFKA + "Cast" + side,
              "spec",
              field
                  + ":"
                  + pick(
                      "int8", "int16", "int32", "int64", "float32", "float64", "boolean", "string",
                      "string"));
      case 6 -> step(KAFKA + "HoistField" + side, "field", "wrapped");
      case 7 ->
          step(
              KAFKA + "ExtractField" + side,
              "field",
              pick(field, field, "after", "source.table"),
              "field.syntax.version",
              pick("V1", "V2"));
      case 8 ->
          step(
              KAFKA + "InsertField" + side,
              pick("topic", "partition", "offset", "timestamp") + ".field",
              pick("added", "added?", consumed ? "added!" : "added"),
              "static.field",
              pick("fixed", "fixed!", field),
              "static.value",
              "v");
      case 9 -> step(KAFKA + "MaskField" + side, "fields", field + "," + field(key));
      case 10 ->
          step(KAFKA + "MaskField" + side, "fields", field, "replacement", pick("42", "***"));
      case 11, 12, 13 ->
          step(
              KAFKA + "TimestampConverter" + side,
              "field",
              field,
              "target.type",
              pick("string", "unix", "Date", "Time", "Timestamp"),
              "format",
              "yyyy-MM-dd HH:mm:ss",
              "unix.precision",
              pick("milliseconds", "milliseconds", "seconds", "microseconds", "nanoseconds"));
      case 14 -> step(KAFKA + "ValueToKey", "fields", field(false));
      case 15 ->
          step(
              KAFKA + "RegexRouter",
              "regex",
              pick("p\\.ks\\.(.*)", "(.*)s", "ks(.*)"),
              "replacement",
              "raw_$1");
      case 16 ->
          consumed || random.nextInt(9) == 0
              ? step(KAFKA + "TimestampRouter", "timestamp.format", "yyyyMM")
              : step(KAFKA + "InsertHeader", "header", "__op", "value.literal", "1");
      // Under a topic that depends on the row, the key that this router leaves is not modelled.
      case 17 ->
          branches().stream().anyMatch(branch -> branch.last().fixedTopic().isEmpty())
              ? any()
              : step(
                  "io.debezium.transforms.ByLogicalTableRouter",
                  "topic.regex",
                  "(.*)\\.order.*",
                  "topic.replacement",
                  "$1.all",
                  "key.enforce.uniqueness",
                  pick("true", "false"));
      case 18 ->
          step(
              VITESS + pick("RemoveField", "ReplaceFieldValue"),
              "field_names",
              pick(field(false), "source.vgtid", "after.c1,before.c1", "source"),
              "field_value",
              "x");
      case 19 ->
          pick(true, false)
              ? step(VITESS + "UseLocalVgtid")
              : step(
                  KAFKA + "HeaderFrom" + side,
                  "fields",
                  "id",
                  "headers",
                  "__op",
                  "operation",
                  "copy");
      default ->
          pick(true, false)
              ? opening()
              : new StepSettings(
                  "filter", KAFKA + "Filter", options(), predicate(), random.nextInt(4) == 0);
    };
  }

  private StepSettings guarded(StepSettings step) {
    return step.predicate() != null || random.nextInt(4) > 0
        ? step
        : new StepSettings(
            step.name(), step.type(), step.options(), predicate(), random.nextBoolean());
  }

  private StepSettings predicate() {
    return switch (random.nextInt(3)) {
      case 0 -> step(KAFKA + "predicates.RecordIsTombstone");
      case 1 ->
          step(
              KAFKA + "predicates.HasHeaderKey",
              "name",
              pick("__op", "__debezium.oldkey", "__debezium.newkey"));
      default ->
          step(
              KAFKA + "predicates.TopicNameMatches",
              "pattern",
              pick(".*orders", "raw_.*", "17|a|.*-\\d+"));
    };
  }

  private List<Branch> branches() {
    return new Chain(steps, DebeziumVersion.ASSUMED, Condition.ALWAYS).follow(messages);
  }

  private String field(boolean inKey) {
    List<String> names = new ArrayList<>();
    for (Branch branch : branches()) {
      if ((inKey ? branch.last().key() : branch.last().value()) instanceof Shape.Struct struct) {
        struct.fields().keySet().stream()
            .filter(name -> !name.matches("source.+|transaction.+") || random.nextInt(8) == 0)
            .forEach(names::add);
      }
    }
    return names.isEmpty() || random.nextInt(12) == 0
        ? "absent"
        : names.get(random.nextInt(names.size()));
  }

  private StepSettings step(String type, String... pairs) {
    return new StepSettings("t" + steps.size(), type, options(pairs));
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
