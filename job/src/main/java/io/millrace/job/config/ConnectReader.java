package io.millrace.job.config;

import io.millrace.check.Acknowledgement;
import io.millrace.check.ConnectSettings;
import io.millrace.check.Routes;
import io.millrace.check.Rule;
import io.millrace.job.config.Section.Keys;
import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.model.Place;
import io.millrace.sink.SinkSettings;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.InvalidOption;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.debezium.ColumnFields;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.debezium.Flavor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of a pipeline file that stand for Kafka Connect. They keep Connect's own keys.
 */
public final class ConnectReader {
  private ConnectReader() {}

  /** A file that is only a list like a pipeline file's {@code acknowledge}. */
  public static List<Acknowledgement> readAcknowledgements(Path file) {
    Value root = YamlFile.read(file, Placeholders.lenient(Map.of()));
    return acknowledgements(root.isList() ? root : new Section(root, Keys.FILE).get("acknowledge"));
  }

  /**
   * @param databaseKnown false if a check has left the database's placeholder unfilled
   * @return null if no table can be in connect mode
   */
  static @Nullable ConnectSettings read(
      Section file, Place start, SinkSettings sink, boolean databaseKnown) {
    List<Acknowledgement> acknowledgements =
        file.find("acknowledge").map(ConnectReader::acknowledgements).orElse(List.of());
    if (sink.defaultMode() != Mode.CONNECT
        && sink.targets().values().stream().noneMatch(target -> target.mode() == Mode.CONNECT)) {
      return null;
    }
    Optional<Section> connect = file.find("connect").map(value -> new Section(value, Keys.CONNECT));
    Options source =
        connect
            .flatMap(section -> section.find("source"))
            .map(
                value ->
                    known(
                        options(value),
                        Connector.KEYS,
                        key -> ColumnFields.MAPPER.matcher(key).matches()))
            .orElse(Options.none(start));
    source
        .find("connector.class")
        .filter(type -> Flavor.of(type.value()).filter(Flavor.VITESS::equals).isEmpty())
        .ifPresent(
            type -> {
              throw type.invalid("must be a Vitess or PlanetScale connector. Remove it.");
            });
    List<StepSettings> predicates = steps(file.find("predicates"), List.of());
    Map<String, String> targets = new HashMap<>();
    sink.targets()
        .forEach(
            (table, settings) ->
                Optional.ofNullable(settings.target())
                    .ifPresent(target -> targets.put(table, target)));
    return new ConnectSettings(
        source,
        steps(file.find("transforms"), predicates),
        connect
            .flatMap(section -> section.find("sink"))
            .map(value -> known(options(value), Routes.KEYS, key -> false))
            .orElse(Options.none(start)),
        connect
            .flatMap(section -> section.find("debezium-version"))
            .map(value -> value.checked(() -> DebeziumVersion.parse(value.text())))
            .orElse(DebeziumVersion.ASSUMED),
        sink.pipeline(),
        databaseKnown ? sink.database() : "",
        targets,
        acknowledgements);
  }

  private static List<StepSettings> steps(Optional<Value> list, List<StepSettings> predicates) {
    List<StepSettings> steps = new ArrayList<>();
    for (Value item : list.map(Value::list).orElse(List.of())) {
      Options own = options(item);
      // HasHeaderKey has an option called "name", so a predicate's own name is its "alias" then.
      String naming = own.find("alias").isPresent() ? "alias" : "name";
      String name = own.text(naming, "#" + (steps.size() + 1));
      if (steps.stream().anyMatch(step -> step.name().equalsIgnoreCase(name))) {
        throw item.error("'" + name + "' is the name of an earlier entry. Choose another.");
      }
      boolean keepsName =
          naming.equals("name")
              && own.text("type", "").toLowerCase(Locale.ROOT).endsWith("hasheaderkey");
      steps.add(StepSettings.of(name, keepsName ? own : own.without(naming), predicates));
    }
    return steps;
  }

  private static Options options(Value mapping) {
    List<Option> options = new ArrayList<>();
    mapping
        .entries()
        .forEach(
            (key, value) -> options.add(new Option(key.text(), value.optionText(), key.place())));
    return new Options(mapping.place(), options);
  }

  private static Options known(Options options, List<String> keys, Predicate<String> alsoKnown) {
    for (Option option : options.all()) {
      if (keys.stream().noneMatch(option::is) && !alsoKnown.test(option.key())) {
        throw new InvalidOption(
            option.place(),
            "'%s' is not among the options that Millrace reproduces.%s"
                .formatted(option.key().split("[:=]")[0], Names.suggestion(option.key(), keys)));
      }
    }
    return options;
  }

  private static List<Acknowledgement> acknowledgements(Value list) {
    return list.list().stream()
        .map(
            item -> {
              Section entry = new Section(item, Keys.ACKNOWLEDGEMENT);
              String rule = entry.get("rule").text().toLowerCase(Locale.ROOT);
              if (!Rule.ids().contains(rule)) {
                throw entry
                    .get("rule")
                    .error(
                        "'%s' is no rule that can be acknowledged.%s"
                            .formatted(rule, Names.suggestion(rule, Rule.ids())));
              }
              return new Acknowledgement(
                  rule,
                  entry.find("table").map(Value::text).orElse(""),
                  entry.find("column").map(Value::text).orElse(""),
                  entry.get("reason").text(),
                  item.place(),
                  0);
            })
        .toList();
  }
}
