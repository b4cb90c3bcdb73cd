package io.millrace.transform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.FieldType;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.shape.Change;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.step.Condition;
import io.millrace.transform.step.Step;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Random tables, rows and chains must give the same fields, values and topics as the real classes.
 */
@SuppressWarnings({"rawtypes", "JavaUtilDate"})
class DifferentialTest {
  private static final int SEEDS = Integer.getInteger("millrace.chains", 1500);
  private static final String FAILS = "fails";
  private static final long NOW = 1_700_000_123_456_000_000L;
  private static final TimeZone ZONE = TimeZone.getDefault();

  private final Map<String, Integer> outcomes = new TreeMap<>();

  /** Debezium and Cast use the worker's zone, which Millrace takes to be UTC. */
  @BeforeAll
  static void workInUtc() {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @AfterAll
  static void restoreZone() {
    TimeZone.setDefault(ZONE);
  }

  @Test
  void modelsAgreeWithTheRealClasses() throws Exception {
    Locale locale = Locale.getDefault();
    Locale.setDefault(Locale.US); // Debezium upper-cases type names in the default locale.
    List<String> differences = new ArrayList<>();
    try {
      for (int seed = 0; seed < SEEDS && differences.size() < 10; seed++) {
        compare(seed).ifPresent(differences::add);
      }
    } finally {
      Locale.setDefault(locale);
    }
    assertThat(differences).isEmpty();
    System.out.println("records compared: " + outcomes);
    assertThat(outcomes.get("row")).isGreaterThan(SEEDS * 5);
    assertThat(outcomes).containsKeys("dropped", "null", FAILS);
  }

  private Optional<String> compare(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    RandomRows table = new RandomRows(random);
    Map<String, String> options = sourceOptions(random);
    Options own =
        RandomChain.options(
            options.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toArray(String[]::new));
    Map<Event, Message> messages =
        new Connector(own, DebeziumVersion.ASSUMED, "").messagesOf(table.layout);
    List<StepSettings> steps = new RandomChain(random, messages).steps;
    Dispatch<Branch> dispatch =
        new Dispatch<>(
            new Chain(steps, DebeziumVersion.ASSUMED, Condition.ALWAYS).follow(messages),
            Optional::of);
    RealDebezium debezium = new RealDebezium(table, options);
    RealChain chain = new RealChain(steps);
    for (int round = 0; round < 3; round++) {
      for (RandomRows.Change row : table.changes(round > 0)) {
        Change change = new Change(table.batchOf(row), NOW);
        change.cursor().next();
        List<Branch> branches = dispatch.of(change);
        assertThat(branches.stream().map(Branch::event).distinct())
            .isEqualTo(debezium.eventsOf(row));
        for (Event event : debezium.eventsOf(row)) {
          change.tick();
          Instant now = Instant.ofEpochSecond(0, change.nanos());
          ConnectRecord record = debezium.recordOf(event, row, now);
          String real;
          String why = "";
          try {
            real = print(chain.apply(record, now));
          } catch (RuntimeException e) {
            real = FAILS;
            why = " (" + e + ")";
          }
          String model =
              print(branches.stream().filter(branch -> branch.event() == event).toList(), change);
          // A model refuses a type for good, where the real class lets its nulls pass.
          if (!model.equals(real)
              && !(model.equals("refused") && (real.equals(FAILS) || round > 0))) {
            return Optional.of(
                "%nseed %s, %s of %s%n%s%nreal:  %s%s%nmodel: %s"
                    .formatted(seed, event, row, describe(steps), real, why, model));
          }
          outcomes.merge(
              real.endsWith("value null") ? "null" : real.contains(" value ") ? "row" : real,
              1,
              Integer::sum);
        }
      }
    }
    return Optional.empty();
  }

  private static Map<String, String> sourceOptions(Random random) {
    Function<String, String> pick =
        choices -> choices.split(" ")[random.nextInt(choices.split(" ").length)];
    return Map.of(
        "topic.prefix",
        "p",
        "vitess.keyspace",
        "ks",
        "time.precision.mode",
        pick.apply("adaptive_time_microseconds adaptive_time_microseconds connect isostring"),
        "bigint.unsigned.handling.mode",
        pick.apply("string long precise"),
        "binary.handling.mode",
        pick.apply("bytes bytes base64 base64-url-safe hex"),
        "override.datetime.to.nullable",
        pick.apply("false true"));
  }

  private static String print(List<Branch> branches, Change change) {
    try {
      Branch branch =
          branches.stream()
              .filter(one -> one.conditions().stream().allMatch(guard -> guard.holds(change)))
              .findFirst()
              .orElseThrow();
      // The real classes convert a field even if a later one drops it.
      for (Branch.Stage stage : branch.stages()) {
        stage.after().topic().evaluate(change);
        Stream.of(stage.after().key(), stage.after().value())
            .flatMap(Shape::leaves)
            .forEach(leaf -> leaf.term().evaluate(change));
      }
      if (branch.stages().stream()
          .flatMap(stage -> stage.link().model().step().remarks(stage.before()).stream())
          .anyMatch(remark -> remark.kind() == Step.Remark.Kind.FAILS_ON_CONNECT)) {
        return FAILS;
      }
      if (!(branch.fate() instanceof Branch.Arrives)) {
        return branch.fate() instanceof Branch.Dropped ? "dropped" : "refused";
      }
      Message last = branch.last();
      return last.topic().evaluate(change)
          + " "
          + last.headers()
          + " key "
          + print(last.key(), last.keySchemas(), change)
          + " value "
          + print(last.value(), last.schemas(), change);
    } catch (TransformFailure failure) {
      return FAILS;
    }
  }

  private static String print(Shape shape, boolean schemas, Change change) {
    if (shape instanceof Shape.Struct struct && !struct.isNull()) {
      Map<String, String> fields = schemas ? new LinkedHashMap<>() : new TreeMap<>();
      struct.fields().forEach((name, field) -> fields.put(name, print(field, schemas, change)));
      return fields.toString();
    }
    Object value = shape instanceof Shape.Leaf leaf ? leaf.term().evaluate(change) : null;
    if (value == null) {
      return "null";
    }
    FieldType type = ((Shape.Leaf) shape).type();
    // A map does not tell Connect's three kinds of time apart.
    boolean date = type.isTemporal() && !schemas;
    Object shown =
        value instanceof byte[] bytes
            ? HexFormat.of().formatHex(bytes)
            : type == FieldType.DATE ? (Long) value * 86_400_000 : value;
    return (date ? "timestamp" : type.label()) + ":" + shown;
  }

  private static String print(ConnectRecord record) {
    if (record == null) {
      return "dropped";
    }
    Set<String> headers = new TreeSet<>();
    record.headers().forEach(header -> headers.add(header.key()));
    return record.topic()
        + " "
        + headers
        + " key "
        + print(record.keySchema(), record.key())
        + " value "
        + print(record.valueSchema(), record.value());
  }

  private static String print(Schema schema, Object value) {
    if (value instanceof Struct struct) {
      Map<String, String> fields = new LinkedHashMap<>();
      struct
          .schema()
          .fields()
          .forEach(
              field ->
                  fields.put(
                      field.name(), print(field.schema(), struct.getWithoutDefault(field.name()))));
      return fields.toString();
    } else if (value instanceof Map<?, ?> map) {
      Map<String, String> fields = new TreeMap<>();
      map.forEach((name, field) -> fields.put((String) name, print(null, field)));
      return fields.toString();
    } else if (value instanceof java.util.Date date) {
      return (schema == null
              ? "timestamp"
              : schema.name().replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT))
          + ":"
          + date.getTime();
    } else if (value instanceof BigDecimal) {
      return "decimal:" + value;
    } else if (value instanceof ByteBuffer || value instanceof byte[]) {
      return "bytes:"
          + HexFormat.of()
              .formatHex(
                  value instanceof ByteBuffer buffer
                      ? org.apache.kafka.common.utils.Utils.toArray(buffer)
                      : (byte[]) value);
    }
    return value == null
        ? "null"
        : ConnectSchema.schemaType(value.getClass()).getName()
            + ":"
            + (value instanceof Float real ? (Object) real.doubleValue() : value);
  }

  private static String describe(List<StepSettings> steps) {
    return steps.stream()
        .map(
            step ->
                "  "
                    + step.simpleType()
                    + step.options().all().stream()
                        .map(option -> option.key() + "=" + option.value())
                        .toList()
                    + (step.predicate() == null
                        ? ""
                        : (step.negate() ? " unless " : " if ")
                            + step.predicate().simpleType()
                            + step.predicate().options().all().stream()
                                .map(Option::value)
                                .toList()))
        .collect(joining("\n"));
  }
}
