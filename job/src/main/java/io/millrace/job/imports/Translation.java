package io.millrace.job.imports;

import io.millrace.check.Routes;
import io.millrace.check.Wire;
import io.millrace.job.config.OffsetsFile;
import io.millrace.model.GtidSet;
import io.millrace.model.Json;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.StepSettings;
import io.millrace.transform.debezium.ColumnFields;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.step.Steps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the pipeline file for a source and a sink connector. */
final class Translation {

  private final Options source;
  private final Options sink;
  private final Accounts fromSource;
  private final Accounts fromSink;
  private final DebeziumVersion version;
  private final PipelineText file = new PipelineText();
  private final Connections connections;
  private final List<String> unknownSteps = new ArrayList<>();

  Translation(Options source, Options sink, DebeziumVersion version, @Nullable Path offsets) {
    this.source = source;
    this.sink = sink;
    this.version = version;
    fromSource = new Accounts(source);
    fromSink = new Accounts(sink);
    connections = new Connections(file, fromSource, fromSink);
    file.comment(
        "", "Made by 'millrace import'. Run 'millrace check' on it before 'millrace run'.");
    fromSource.take("name").ifPresent(name -> file.entry("", "name", name.value()));
    writeSource(offsets);
    writeSink();
    writeConnect();
    writeSteps();
    account("source", fromSource);
    account("sink", fromSink);
  }

  String pipelineFile() {
    return file.text();
  }

  /** What the user must not miss. */
  List<String> notes() {
    return file.notes();
  }

  private void writeSource(@Nullable Path offsets) {
    file.append("source:\n");
    String host =
        fromSource
            .take("database.hostname")
            .orElseGet(() -> source.get("database.hostname"))
            .value();
    file.entry("  ", "endpoint", host + ":" + fromSource.value("database.port", "15991"));
    connections.writeVtgate();
    String keyspace =
        fromSource.take("vitess.keyspace").orElseGet(() -> source.get("vitess.keyspace")).value();
    file.entry("  ", "keyspace", keyspace);
    String type =
        fromSource
            .take("vitess.tablet.type")
            .map(
                option ->
                    option.value().contains("${")
                        ? option.value()
                        : option.choice("master", "primary", "replica", "rdonly"))
            .orElse("primary");
    file.entry("  ", "tablet-type", type.equals("master") ? "primary" : type);
    file.entry("  ", "propagate-new-columns", "true");
    file.entry("  ", "include-new-tables", "true");
    writeStart(offsets, keyspace);
  }

  private void writeStart(@Nullable Path offsets, String keyspace) {
    String[] keys = {"vitess.vgtid", "vitess.gtid"};
    Optional<Option> vgtid = source.find(keys).filter(option -> option.value().startsWith("["));
    if (offsets != null
        || vgtid.isPresent()
        || source.find(keys).filter(option -> !option.value().matches("(?i)current|")).isEmpty()) {
      fromSource.take(keys);
    }
    boolean copies =
        !fromSource.value("snapshot.mode", "initial").matches("(?i)never|no_data|schema_only");
    if (offsets == null && vgtid.isEmpty()) {
      file.note(
          "  ",
          copies
              ? "Without --offsets the job begins by appending a copy of every table to its target."
              : "Without --offsets the job begins with the changes that follow its start, and misses those since Connect stopped.");
      file.entry("  ", "start", copies ? "copy" : "current");
      return;
    }
    // What a placeholder hides cannot be compared.
    String prefix =
        source
            .find("topic.prefix", "database.server.name")
            .map(Option::value)
            .filter(name -> !name.contains("${"))
            .orElse("");
    String known = keyspace.contains("${") ? "" : keyspace;
    Map<String, GtidSet> positions =
        offsets == null
            ? OffsetsFile.read(vgtid.orElseThrow(), known)
            : OffsetsFile.read(offsets, source, prefix, known);
    file.note(
        "  ",
        (offsets == null
                ? "The job starts at the connector's 'vitess.vgtid', which may be long past; --offsets has its real position. "
                : "The job goes on where Connect stopped, with no copy. ")
            + "It assumes that the live layout of each table is the one at that position, so run no DDL until it has caught up. The sink connector must have read its topics to their end.");
    file.append("  start:\n");
    new TreeMap<>(positions)
        .forEach((shard, position) -> file.entry("    ", Json.write(shard), position.toString()));
  }

  private void writeSink() {
    file.append("sink:\n");
    connections.writeClickHouse();
    List<Accounts> tolerant =
        Stream.of(fromSource, fromSink)
            .filter(side -> side.options().text("errors.tolerance", "").equalsIgnoreCase("all"))
            .toList();
    for (Accounts side : tolerant) {
      side.options().all().stream()
          .map(Option::key)
          .filter(key -> key.matches("(?i)errors\\.(tolerance|deadletterqueue\\..*)"))
          .forEach(side::take);
    }
    if (!tolerant.isEmpty()) {
      file.note(
          "  ",
          "A row that cannot be transformed or written goes to a table of dead letters in ClickHouse, and to no topic.");
      file.entry("  ", "on-invalid-row", "dead-letter");
    }
  }

  private void writeConnect() {
    file.append("connect:\n");
    if (version.stated()) {
      file.entry("  ", "debezium-version", version.text());
    } else {
      file.comment(
          "  ", "debezium-version: 3.5 is assumed. From 3.6 on a TIMESTAMP is in ISO 8601.");
    }
    file.append("  source:\n");
    for (String key : Connector.KEYS) {
      String old =
          key.equals("topic.prefix")
              ? "database.server.name"
              : key.matches("(table|column)\\..*")
                  ? key.replace("include.list", "whitelist").replace("exclude.list", "blacklist")
                  : key;
      boolean oldCounts = !old.endsWith("list") || !version.stated() || !version.atLeast(2, 0);
      fromSource
          .take(key, oldCounts ? old : key)
          .ifPresent(option -> file.entry("    ", key, option.value()));
    }
    for (Option option : source.all()) {
      boolean known = ColumnFields.MAPPER.matcher(option.key()).matches();
      if (known) {
        fromSource.take(option.key());
      }
      if (known || option.key().matches("(?i)column\\.mask\\.hash.*")) {
        file.entry("    ", PipelineText.scalar(withoutSalt(option.key())), option.value());
      }
    }
    List<Option> routing =
        Routes.KEYS.stream().flatMap(key -> fromSink.take(key).stream()).toList();
    file.append(routing.isEmpty() ? "" : "  sink:\n");
    routing.forEach(option -> file.entry("    ", option.key(), option.value()));
  }

  private void writeSteps() {
    Wire wire = Wire.toConnector(source, sink, true);
    List<StepSettings> steps = wire.between(source, sink);
    int converter = StepSettings.listedIn(source).size();
    Stream.of(
            "value.converter",
            "value.converter.schemas.enable",
            "value.converter.decimal.format",
            "input.data.format",
            "output.data.format")
        .forEach(key -> Stream.of(fromSource, fromSink).forEach(accounts -> accounts.take(key)));
    takeListed(source, fromSource);
    takeListed(sink, fromSink);
    Map<String, StepSettings> predicates = new LinkedHashMap<>();
    Set<String> names = new HashSet<>();
    file.append("transforms:\n");
    for (int index = 0; index < steps.size(); index++) {
      StepSettings step = steps.get(index);
      if (index == converter) {
        file.comment("  ", "Kafka was here. The converter decides whether the rest get schemas.");
        wire.fault()
            .ifPresent(
                fault ->
                    file.note(
                        "  ",
                        fault.cause()
                            + " Millrace has no such fault, so check which converter you meant."));
      }
      // The two connectors may use one alias for different things.
      String side =
          index >= converter + wire.steps().size() ? "sink-" : index > converter ? "kafka-" : "";
      writeStep(
          "name",
          names.add(step.name().toLowerCase(Locale.ROOT)) ? step.name() : "sink-" + step.name(),
          step);
      StepSettings predicate = step.predicate();
      if (predicate != null) {
        predicates.put(side + predicate.name(), predicate);
        file.entry("    ", "predicate", side + predicate.name());
        file.append(step.negate() ? "    negate: true\n" : "");
      }
    }
    file.append(predicates.isEmpty() ? "" : "predicates:\n");
    predicates.forEach(
        (name, predicate) ->
            writeStep(
                predicate.options().find("name").isPresent() ? "alias" : "name", name, predicate));
  }

  private void writeStep(String naming, String name, StepSettings step) {
    file.entry("  - ", step.options().find("name").isPresent() ? "alias" : naming, name);
    file.entry("    ", "type", step.type());
    if (isKnown(step)) {
      step.options()
          .all()
          .forEach(option -> file.entry("    ", PipelineText.scalar(option.key()), option.value()));
    } else {
      // Its options may hold secrets.
      unknownSteps.add(step.name());
      file.note(
          "    ",
          "Unsupported: %s is not modelled, so %s. Its options are left out."
              .formatted(
                  step.type(),
                  Steps.touchesOnlyTheKey(step)
                      ? "no column can be filled from the key that it makes"
                      : "'millrace run' refuses it"));
    }
  }

  private static boolean isKnown(StepSettings step) {
    return Steps.isModelled(step)
        || step.simpleType().matches("(?i)TopicNameMatches|HasHeaderKey|RecordIsTombstone");
  }

  private static void takeListed(Options options, Accounts accounts) {
    for (String kind : List.of("transforms", "predicates")) {
      accounts.take(kind);
      options
          .list(kind)
          .forEach(
              alias ->
                  options
                      .under(kind + "." + alias + ".")
                      .all()
                      .forEach(option -> accounts.take(kind + "." + alias + "." + option.key())));
    }
  }

  private void account(String side, Accounts accounts) {
    Predicate<String> ofUnknownStep =
        key ->
            unknownSteps.stream()
                .anyMatch(
                    alias ->
                        key.matches(
                            "(?i)(transforms|predicates)\\." + Pattern.quote(alias) + "\\..*"));
    Map<String, List<String>> unsupported = accounts.leftOut(false);
    List<String> unknown = accounts.carriedOver().stream().filter(ofUnknownStep).toList();
    if (!unknown.isEmpty()) {
      unsupported.put("its class is not modelled", unknown);
    }
    List<String> carried = accounts.carriedOver().stream().filter(ofUnknownStep.negate()).toList();
    if (!carried.isEmpty()) {
      file.append("\n");
      file.comment("", "The " + side + " connector's options");
      file.comment("", "Carried over: " + String.join(", ", carried));
    }
    accounts
        .leftOut(true)
        .forEach(
            (reason, keys) ->
                file.comment("", "Unnecessary: " + String.join(", ", keys) + " (" + reason + ")"));
    unsupported.forEach(
        (reason, keys) ->
            file.note(
                "",
                "Unsupported: "
                    + String.join(", ", keys.stream().map(Translation::withoutSalt).toList())
                    + " ("
                    + reason
                    + ")"));
  }

  private static String withoutSalt(String key) {
    return key.replaceFirst("(?is)(with\\.salt\\.).*", "$1SALT");
  }
}
