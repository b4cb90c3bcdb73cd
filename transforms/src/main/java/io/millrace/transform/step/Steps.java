package io.millrace.transform.step;

import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.InvalidOption;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.shape.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the model of a transform by its class. Connect takes a class without its package too. */
public final class Steps {
  /** Not a class: what a sink connector's {@code debeziumCDCEnabled} adds to the end of a chain. */
  public static final String SINK_UNWRAP = "debeziumCDCEnabled";

  /** The same for its {@code bypassRowBinary}. */
  public static final String SINK_JSON = "bypassRowBinary";

  /**
   * Accepted everywhere, and without effect, because Debezium's Vitess schemas have no defaults.
   */
  private static final String NULL_DEFAULTS = "replace.null.with.default";

  private static final String KAFKA = "org.apache.kafka.connect.transforms.";
  private static final String DEBEZIUM = "io.debezium.transforms.";
  private static final String VITESS = "io.debezium.connector.vitess.transforms.";
  private static final String CLICKHOUSE = "com.clickhouse.kafka.connect.transforms.";
  private static final String LOGICAL_OPTIONS =
      "topic.regex topic.replacement key.enforce.uniqueness key.field.name key.field.regex key.field.replacement"
          + " schema.name.adjustment.mode logical.table.cache.size";
  private static final List<Kind> KINDS = kinds();

  /**
   * @param type with "$" at its end if it has a $Key and a $Value class
   */
  private record Kind(String type, String options, Factory factory) {
    boolean isNamed(String typed) {
      return type.equalsIgnoreCase(typed)
          || type.substring(type.lastIndexOf('.') + 1).equalsIgnoreCase(typed);
    }
  }

  private interface Factory {
    Step create(Options options, DebeziumVersion version);
  }

  /**
   * @param options the keys that it reads; null if it is not modelled, or reads any
   * @param known false if what it does to the value is not modelled
   */
  public record Model(Step step, @Nullable List<String> options, boolean known) {}

  private Steps() {}

  /**
   * @throws InvalidOption if the real class would refuse its options
   */
  public static Model of(StepSettings settings, DebeziumVersion version) {
    if (Converter.isOne(settings)) {
      return new Model(Converter.of(settings), null, true);
    }
    String type = settings.type();
    boolean onKey = type.toLowerCase(Locale.ROOT).endsWith("$key");
    for (Kind kind : KINDS) {
      if (kind.isNamed(type.replaceFirst("(?i)\\$(key|value)$", "\\$"))) {
        Step step = kind.factory.create(settings.options(), version);
        return new Model(
            onKey ? new OnKey(step) : step,
            List.of((kind.options + " " + NULL_DEFAULTS).strip().split(" ")),
            true);
      } else if (kind.isNamed(type + "$")) {
        throw new InvalidOption(
            settings.place(),
            "%s must end in $Value or $Key. In a shell, put it in single quotes.".formatted(type));
      }
    }
    // A tombstone most likely stays one.
    Step unknown =
        message -> Fields.replace(message, shape -> shape.isNull() ? shape : new Shape.Unknown());
    boolean harmless = touchesOnlyTheKey(settings);
    return new Model(harmless ? new OnKey(unknown) : unknown, null, harmless);
  }

  /** Of a class that is not modelled, by its name. A key can decide a record's fate too. */
  public static boolean touchesOnlyTheKey(StepSettings settings) {
    return settings.type().matches("(?i)(.*\\.)?(?![^.]*(filter|topic|rout))[^.]*\\$key");
  }

  /** By its class alone. */
  public static boolean isModelled(StepSettings settings) {
    return Converter.isOne(settings)
        || KINDS.stream()
            .anyMatch(
                kind -> kind.isNamed(settings.type().replaceFirst("(?i)\\$(key|value)$", "\\$")));
  }

  /** Pairs with a colon, and commas between them. */
  static Map<String, String> pairs(Options options, String key, String form) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String entry : options.list(key)) {
      String[] parts = entry.split("\\s*:\\s*");
      if (parts.length != 2) {
        throw options.get(key).invalid("must be written like " + form + "," + form + ".");
      }
      pairs.put(parts[0], parts[1]);
    }
    return pairs;
  }

  private static List<Kind> kinds() {
    Factory regexRouter =
        (options, version) -> Routers.RegexRouter.of(options, "regex", "replacement");
    return List.of(
        new Kind(KAFKA + "Flatten$", "delimiter", (options, version) -> new Flatten(options)),
        new Kind(
            KAFKA + "ReplaceField$",
            "include exclude renames whitelist blacklist",
            (options, version) -> new ReplaceField(options)),
        new Kind(KAFKA + "Cast$", "spec", (options, version) -> Cast.of(options)),
        new Kind(
            KAFKA + "HoistField$",
            "field",
            (options, version) -> new HoistField(options.get("field").value())),
        new Kind(
            KAFKA + "ExtractField$",
            "field field.syntax.version",
            (options, version) -> ExtractField.of(options)),
        new Kind(
            KAFKA + "InsertField$",
            "topic.field partition.field offset.field timestamp.field static.field static.value",
            (options, version) -> new InsertField(options)),
        new Kind(
            KAFKA + "MaskField$",
            "fields replacement",
            (options, version) -> new MaskField(options)),
        new Kind(
            KAFKA + "TimestampConverter$",
            "field target.type format unix.precision",
            (options, version) -> TimestampConverter.of(options)),
        new Kind(
            KAFKA + "ValueToKey",
            "fields",
            (options, version) -> new KeySteps.ValueToKey(options.get("fields").list())),
        new Kind(
            KAFKA + "HeaderFrom$",
            "fields headers operation",
            (options, version) ->
                new KeySteps.HeaderFrom(
                    options.get("fields").list(),
                    options.get("headers").list(),
                    options.get("operation").choice("copy", "move").equals("move"))),
        new Kind(
            KAFKA + "InsertHeader",
            "header value.literal",
            (options, version) -> headers(List.of(options.get("header").value()), List.of())),
        new Kind(
            KAFKA + "DropHeaders",
            "headers",
            (options, version) -> headers(List.of(), options.get("headers").list())),
        new Kind(KAFKA + "Filter", "", (options, version) -> message -> Optional.empty()),
        new Kind(KAFKA + "RegexRouter", "regex replacement", regexRouter),
        new Kind(
            KAFKA + "TimestampRouter",
            "topic.format timestamp.format",
            (options, version) -> Routers.TimestampRouter.of(options)),
        new Kind(
            "io.confluent.connect.cloud.transforms.TopicRegexRouter",
            "regex replacement",
            regexRouter),
        new Kind(
            DEBEZIUM + "ByLogicalTableRouter",
            LOGICAL_OPTIONS,
            (options, version) ->
                Routers.LogicalRouter.of(options, "__dbz__physicalTableIdentifier")),
        new Kind(
            DEBEZIUM + "ToLogicalTopicRouter",
            LOGICAL_OPTIONS,
            (options, version) -> Routers.LogicalRouter.of(options, "__dbz__sourceIdentifier")),
        new Kind(
            DEBEZIUM + "ExtractNewRecordState",
            Unwrap.OPTIONS,
            (options, version) -> new Unwrap(options, version, false)),
        new Kind(
            DEBEZIUM + "UnwrapFromEnvelope",
            Unwrap.OPTIONS,
            (options, version) -> new Unwrap(options, version, true)),
        new Kind(
            "org.apache.iceberg.connect.transforms.DebeziumTransform",
            "cdc.target.pattern",
            (options, version) ->
                new IcebergUnwrap(options.text("cdc.target.pattern", "{db}.{table}"))),
        new Kind(
            CLICKHOUSE + "KeyToValue",
            "field shema_cache_max_size",
            (options, version) -> new KeySteps.KeyToValue(options.text("field", "_key"))),
        new Kind(
            CLICKHOUSE + "ExtractTopic$",
            "field.name skip.missing.or.null",
            (options, version) ->
                new Routers.ExtractTopic(
                    options.find("field.name").map(Option::value),
                    options.bool("skip.missing.or.null", false))),
        new Kind(
            VITESS + "RemoveField",
            "field_names",
            (options, version) -> new VitessSteps.RemoveField(VitessSteps.pathsOf(options))),
        new Kind(
            VITESS + "ReplaceFieldValue",
            "field_names field_value",
            (options, version) ->
                new VitessSteps.ReplaceFieldValue(
                    VitessSteps.pathsOf(options), options.text("field_value", ""))),
        new Kind(
            VITESS + "UseLocalVgtid", "", (options, version) -> new VitessSteps.UseLocalVgtid()),
        new Kind(
            VITESS + "FilterTransactionTopicRecords",
            "schema.name.adjustment.mode",
            (options, version) -> new VitessSteps.FilterTransactionTopicRecords()),
        new Kind(SINK_UNWRAP, "", (options, version) -> new SinkUnwrap()),
        new Kind(SINK_JSON, "", (options, version) -> new SinkJson()));
  }

  private static Step headers(List<String> added, List<String> removed) {
    return message -> Optional.of(message.withHeaders(added, removed));
  }
}
