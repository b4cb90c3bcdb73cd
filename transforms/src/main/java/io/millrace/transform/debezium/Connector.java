package io.millrace.transform.debezium;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.NameFilter;
import io.millrace.model.TableLayout;
import io.millrace.transform.DebeziumVersion;
import io.millrace.transform.InvalidOption;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Debezium source connector: which tables and columns it captures, and under which topics. */
public final class Connector {
  public static final List<String> TABLE_LISTS =
      List.of("table.include.list", "table.whitelist", "table.exclude.list", "table.blacklist");
  public static final List<String> COLUMN_LISTS =
      List.of("column.include.list", "column.whitelist", "column.exclude.list", "column.blacklist");

  /**
   * The options that decide a Vitess connector's records, and that a pipeline file therefore has
   * too.
   */
  public static final List<String> KEYS =
      List.of(
          "connector.class",
          "topic.prefix",
          "topic.delimiter",
          "topic.naming.strategy",
          "override.data.change.topic.prefix",
          "override.data.change.topic.prefix.exclude.list",
          "table.include.list",
          "table.exclude.list",
          "column.include.list",
          "column.exclude.list",
          "message.key.columns",
          "tombstones.on.delete",
          "skipped.operations",
          "after.state.only",
          "time.precision.mode",
          "bigint.unsigned.handling.mode",
          "binary.handling.mode",
          "include.unknown.datatypes",
          "override.datetime.to.nullable",
          "provide.transaction.metadata");

  private static final Pattern NOT_IN_TOPICS = Pattern.compile("[^A-Za-z0-9._-]");

  private final Options options;
  private final DebeziumVersion version;
  private final Flavor flavor;
  private final String prefix;
  private final NameFilter tables;
  private final NameFilter columns;
  private final ColumnFields fields;

  /**
   * @param usualPrefix the topic prefix if the options have none
   * @throws InvalidOption if the connector would not start
   */
  public Connector(Options options, DebeziumVersion version, String usualPrefix) {
    this.options = options;
    this.version = version;
    flavor =
        options
            .find("connector.class")
            .map(
                type ->
                    Flavor.of(type.value())
                        .orElseThrow(
                            () ->
                                type.invalid(
                                    "is %s, and only Debezium's Vitess, MySQL and Postgres connectors are known."
                                        .formatted(type.value()))))
            .orElse(Flavor.VITESS);
    prefix =
        options.find("topic.prefix", "database.server.name").map(Option::value).orElse(usualPrefix);
    tables = filter(TABLE_LISTS);
    columns = filter(COLUMN_LISTS);
    fields = new ColumnFields(options, flavor, version);
    // A mistake in any option shows now, and not with the first table.
    messagesOf(new TableLayout("", "", List.of(), List.of()));
  }

  public Options options() {
    return options;
  }

  public DebeziumVersion version() {
    return version;
  }

  public Flavor flavor() {
    return flavor;
  }

  public String prefix() {
    return prefix;
  }

  public NameFilter tables() {
    return tables;
  }

  public NameFilter columns() {
    return columns;
  }

  /**
   * @param namespace a keyspace, a MySQL database or a Postgres schema
   */
  public boolean captures(String namespace, String table) {
    String kind = flavor == Flavor.POSTGRES ? "schema" : "database";
    List<String> lists =
        Stream.of(".include.list", ".whitelist", ".exclude.list", ".blacklist")
            .map(kind::concat)
            .toList();
    return (flavor == Flavor.VITESS || filter(lists).accepts(namespace))
        && tables.within(namespace).accepts(table);
  }

  /** The selected columns that are in a record's value. */
  public List<Column> capturedColumns(TableLayout layout) {
    NameFilter filter = columns.within(layout.keyspace()).within(layout.table());
    return layout.columns().stream()
        .filter(column -> filter.accepts(column.name()) && fields.emits(column))
        .toList();
  }

  /** The options that mask or cut columns. */
  public List<Option> mappers() {
    return fields.mappers();
  }

  /** The captured columns that such an option names, and leaves as they are. */
  public List<String> untouchedBy(Option mapper, TableLayout layout) {
    return fields.untouchedBy(mapper, layout).stream()
        .filter(column -> capturedColumns(layout).contains(column))
        .map(Column::name)
        .toList();
  }

  public String topicOf(String namespace, String table) {
    List<String> parts = List.of(prefix, namespace, table);
    if (options
        .text("topic.naming.strategy", "")
        .toLowerCase(Locale.ROOT)
        .endsWith("tabletopicnamingstrategy")) {
      NameFilter overridden =
          new NameFilter(
              namespace + ".",
              List.of(),
              expressions("override.data.change.topic.prefix.exclude.list"));
      parts =
          List.of(
              overridden.accepts(table)
                  ? options.text("override.data.change.topic.prefix", prefix)
                  : prefix,
              table);
    }
    return NOT_IN_TOPICS
        .matcher(String.join(options.text("topic.delimiter", "."), parts))
        .replaceAll("_");
  }

  /** Whether it is one of the topics for heartbeats, transactions and schema changes. */
  public boolean ownsTopic(String topic) {
    return topic.equals(prefix)
        || topic.equals(prefix + ".transaction")
        || topic.startsWith("__debezium");
  }

  /** The columns of a record's key. */
  public List<String> keyOf(TableLayout layout) {
    for (Option option : options.find("message.key.columns").stream().toList()) {
      for (String entry : option.value().split(";")) {
        String[] parts = entry.strip().split(":");
        if (parts.length != 2) {
          throw option.invalid("must be written like keyspace.table:column,column;...");
        }
        NameFilter table =
            new NameFilter(
                "", new Option(option.key(), parts[0], option.place()).expressions(), List.of());
        NameFilter named =
            new NameFilter(
                "", new Option(option.key(), parts[1], option.place()).expressions(), List.of());
        if (table.accepts(layout.keyspace() + "." + layout.table())
            || table.accepts(layout.table())) {
          return layout.columnNames().stream().filter(named::accepts).toList();
        }
      }
    }
    return layout.key();
  }

  /** What it emits for a table, by kind of record. */
  public Map<Event, Message> messagesOf(TableLayout layout) {
    return new Envelope(this, fields, layout, capturedColumns(layout)).messages();
  }

  /** The same as if no column were left out. Those that were have no known type. */
  public Map<Event, Message> messagesOfAllColumns(TableLayout layout) {
    List<Column> all = new ArrayList<>(layout.columns());
    layout
        .history()
        .leftOut()
        .forEach(name -> all.add(new Column(name, new ColumnType("unknown", null), true, null)));
    return new Envelope(
            this,
            fields,
            new TableLayout(layout.keyspace(), layout.table(), all, layout.key()),
            all)
        .messages();
  }

  /** Confluent's first connectors did this unless told otherwise. */
  boolean emitsRows() {
    return options.bool(
        "after.state.only",
        options.text("connector.class", "").toLowerCase(Locale.ROOT).endsWith("cdcsource"));
  }

  /**
   * @param keys two spellings of an include list, then two of an exclude list
   */
  private NameFilter filter(List<String> keys) {
    boolean oldSpellings = !version.stated() || !version.atLeast(2, 0);
    List<String> include = expressions(keys.get(0), keys.get(oldSpellings ? 1 : 0));
    List<String> exclude = expressions(keys.get(2), keys.get(oldSpellings ? 3 : 2));
    if (!include.isEmpty() && !exclude.isEmpty()) {
      throw new InvalidOption(
          options.placeOf(keys.get(2), keys.get(3)),
          "'%s' and '%s' exclude each other. Remove one.".formatted(keys.get(0), keys.get(2)));
    }
    return new NameFilter("", include, exclude);
  }

  private List<String> expressions(String... keys) {
    return options.find(keys).map(Option::expressions).orElse(List.of());
  }
}
