package io.millrace.job.config;

import io.millrace.check.ConnectSettings;
import io.millrace.job.config.Section.Keys;
import io.millrace.model.Mode;
import io.millrace.model.Secret;
import io.millrace.sink.ClickHouseSink;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.OnDrop;
import io.millrace.sink.Replication;
import io.millrace.source.OnIncompatible;
import io.millrace.source.TabletType;
import io.millrace.source.VitessSource;
import io.millrace.transform.debezium.Connector;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns a pipeline file into a source and a sink. */
final class PipelineReader {
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);
  private static final int MAX_PARALLELISM = 128;
  private static final String OTHER_TABLES = "*";

  private static final Duration DEAD_LETTER_TTL = Duration.ofDays(30);

  private enum OnInvalidRow {
    FAIL,
    DEAD_LETTER
  }

  private enum OnTableError {
    FAIL,
    PAUSE
  }

  private PipelineReader() {}

  static Pipeline read(Value root) {
    Section file = new Section(root, Keys.FILE);
    file.find("version").ifPresent(version -> version.number(1, 1));
    Section from = new Section(file.get("source"), Keys.SOURCE);
    Section to = new Section(file.get("sink"), Keys.SINK);
    Optional<Section> job = file.find("job").map(value -> new Section(value, Keys.JOB));
    String keyspace = from.get("keyspace").text();

    String endpoint = address(from.get("endpoint"), "unused:1");
    VitessSource.Builder source =
        VitessSource.builder(endpoint, keyspace)
            .access(SecurityReader.vitessAccess(from, endpoint));
    from.find("copy-rate").map(rate -> rate.number(1, 999_999_999)).ifPresent(source::copyRate);
    from.find("tablet-type").ifPresent(type -> source.tabletType(type.choice(TabletType.class)));
    from.find("start").ifPresent(start -> source.start(StartReader.read(start, keyspace)));
    from.find("propagate-new-columns").map(Value::bool).ifPresent(source::propagateNewColumns);
    from.find("include-new-tables").map(Value::bool).ifPresent(source::includeNewTables);
    from.find("on-incompatible-schema")
        .map(policy -> policy.choice(OnIncompatible.class))
        .ifPresent(source::onIncompatible);
    ClickHouseSink.Builder sink = sinkOf(to, file.find("name"), keyspace);
    job.flatMap(section -> section.find("retry-timeout"))
        .map(Value::duration)
        .ifPresent(
            timeout -> {
              source.retryTimeout(timeout);
              sink.retryTimeout(timeout);
            });
    if (job.flatMap(section -> section.find("on-table-error"))
        .filter(policy -> policy.choice(OnTableError.class) == OnTableError.PAUSE)
        .isPresent()) {
      source.pauseBrokenTables(true);
      sink.pauseBrokenTables(true);
    }
    List<Pattern> excluded =
        file.find("exclude-tables").map(Value::list).orElse(List.of()).stream()
            .map(PipelineReader::pattern)
            .toList();
    excluded.forEach(source::excludeTables);
    Mode usualMode = file.has("transforms") || file.has("connect") ? Mode.CONNECT : Mode.REPLICA;
    Optional<Value> tables = file.findNotEmpty("tables");
    tables.ifPresent(list -> addTables(list, usualMode, excluded, source, sink));
    ClickHouseSink builtSink = to.get("url").checked(sink.defaultMode(usualMode)::build);
    ConnectSettings connect =
        ConnectReader.read(
            file,
            root.place(),
            builtSink.settings(),
            to.find("database").filter(Value::isUnfilled).isEmpty());
    if (connect != null) {
      Connector connector = connect.compile().connector();
      source.filters(connector.tables(), connector.columns());
    }
    source
        .positions(builtSink.settings().deadLetterTtl() != null)
        .defaultMode(usualMode)
        .ledger(builtSink.ledger())
        .review(new PipelineReview(builtSink, connect));
    return new Pipeline(
        from.get("endpoint").checked(source::build),
        builtSink,
        connect,
        job.flatMap(section -> section.find("checkpoint-interval"))
            .map(Value::duration)
            .orElse(CHECKPOINT_INTERVAL),
        job.flatMap(section -> section.find("parallelism"))
            .map(value -> value.number(1, MAX_PARALLELISM))
            .orElse(1),
        tables.isPresent());
  }

  private static ClickHouseSink.Builder sinkOf(Section to, Optional<Value> name, String keyspace) {
    ClickHouseSink.Builder sink =
        ClickHouseSink.builder(
            name.map(Value::text).orElse(keyspace),
            address(to.get("url"), "https://unused"),
            to.find("database").map(Value::text).orElse(keyspace));
    to.find("username").map(Value::text).ifPresent(sink::username);
    to.find("password").map(Value::exactText).map(Secret::new).ifPresent(sink::password);
    to.find("on-invalid-date").map(v -> v.choice(InvalidDates.class)).ifPresent(sink::invalidDates);
    to.find("on-drop-column").map(v -> v.choice(OnDrop.class)).ifPresent(sink::onDropColumn);
    to.find("on-drop-table").map(v -> v.choice(OnDrop.class)).ifPresent(sink::onDropTable);
    to.find("flush-interval").map(Value::duration).ifPresent(sink::flushInterval);
    to.find("tls").map(SecurityReader::tls).ifPresent(sink::tls);
    Optional<String> cluster = to.find("cluster").map(Value::text);
    sink.replication(
        new Replication(
            to.find("replicated").map(Value::bool).orElse(cluster.isPresent()),
            cluster.orElse(null)));
    Duration ttl = to.find("dead-letter-ttl").map(Value::duration).orElse(DEAD_LETTER_TTL);
    to.find("on-invalid-row")
        .filter(policy -> policy.choice(OnInvalidRow.class) == OnInvalidRow.DEAD_LETTER)
        .ifPresent(policy -> sink.deadLetters(ttl));
    return sink;
  }

  /** A check that reaches no server takes any address. */
  static String address(Value value, String standIn) {
    return value.isScalar() && value.isUnfilled() ? standIn : value.text();
  }

  private static void addTables(
      Value list,
      Mode usualMode,
      List<Pattern> excluded,
      VitessSource.Builder source,
      ClickHouseSink.Builder sink) {
    Set<String> seen = new HashSet<>();
    for (Value item : list.list()) {
      TableEntry entry = TableEntry.read(item, usualMode);
      String name = entry.selection().name();
      if (!seen.add(name)) {
        throw item.error("table '" + name + "' is listed twice. Merge its entries.");
      }
      if (name.equals(OTHER_TABLES)) {
        if (!entry.equals(TableEntry.plain(OTHER_TABLES, usualMode))) {
          throw item.error("\"*\" takes no settings. Name the tables that need some.");
        }
        source.otherTables();
      } else if (excluded.stream().anyMatch(pattern -> pattern.matcher(name).matches())) {
        throw item.error("table '" + name + "' is also under exclude-tables. Remove it from one.");
      } else {
        source.table(entry.selection());
        sink.target(entry.target());
      }
    }
  }

  private static Pattern pattern(Value value) {
    String text = value.text();
    // As a regular expression "tmp_*" would match almost nothing, and say nothing.
    if (text.matches("[\\w-]*\\*[\\w*-]*")) {
      throw value.error(
          "exclude-tables takes regular expressions, and '%s' looks like a wildcard. Write '%s'."
              .formatted(text, text.replace("*", ".*")));
    }
    return value.checked(() -> Pattern.compile(text));
  }
}
