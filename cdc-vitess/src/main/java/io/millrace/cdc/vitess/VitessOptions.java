package io.millrace.cdc.vitess;

import io.millrace.model.Mode;
import io.millrace.model.NameFilter;
import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.source.OnIncompatible;
import io.millrace.source.Start;
import io.millrace.source.TableSelection;
import io.millrace.source.TabletType;
import io.millrace.source.VitessAccess;
import io.millrace.source.VitessSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.ConfigOptions;
import org.apache.flink.cdc.common.configuration.Configuration;

/** The keys under {@code source}, which docs/flink-cdc.md describes. */
final class VitessOptions {

  private static final ConfigOption<String> ENDPOINT = text("endpoint");
  private static final ConfigOption<String> KEYSPACE = text("keyspace");
  private static final ConfigOption<String> TABLES = text("tables");
  private static final ConfigOption<String> EXCLUDE_TABLES = text("exclude-tables");
  private static final ConfigOption<String> EXCLUDE_COLUMNS = text("exclude-columns");
  private static final ConfigOption<String> TEXT_COLUMNS = text("text-columns");
  private static final ConfigOption<TabletType> TABLET_TYPE =
      choice("tablet-type", TabletType.class);
  private static final ConfigOption<Beginning> START = choice("start", Beginning.class);
  private static final ConfigOption<Boolean> NEW_COLUMNS = flag("propagate-new-columns");
  private static final ConfigOption<Boolean> NEW_TABLES = flag("include-new-tables");
  private static final ConfigOption<OnIncompatible> ON_INCOMPATIBLE =
      choice("on-incompatible-schema", OnIncompatible.class);
  private static final ConfigOption<Integer> COPY_RATE =
      ConfigOptions.key("copy-rate").intType().noDefaultValue();
  private static final ConfigOption<Duration> RETRY_TIMEOUT =
      ConfigOptions.key("retry-timeout").durationType().noDefaultValue();
  private static final ConfigOption<String> USERNAME = text("username");
  private static final ConfigOption<String> PASSWORD = text("password");
  private static final ConfigOption<VitessAccess.Auth> AUTH =
      choice("auth", VitessAccess.Auth.class);
  private static final ConfigOption<Boolean> TLS = flag("tls");
  private static final ConfigOption<String> TLS_CA = text("tls.ca");
  private static final ConfigOption<String> CELLS = text("cells");
  private static final ConfigOption<String> MYSQL_ENDPOINT = text("mysql-endpoint");

  static final Set<ConfigOption<?>> REQUIRED = Set.of(ENDPOINT, KEYSPACE);
  static final Set<ConfigOption<?>> OPTIONAL =
      Set.of(
          TABLES,
          EXCLUDE_TABLES,
          EXCLUDE_COLUMNS,
          TEXT_COLUMNS,
          TABLET_TYPE,
          START,
          NEW_COLUMNS,
          NEW_TABLES,
          ON_INCOMPATIBLE,
          COPY_RATE,
          RETRY_TIMEOUT,
          USERNAME,
          PASSWORD,
          AUTH,
          TLS,
          TLS_CA,
          CELLS,
          MYSQL_ENDPOINT);

  enum Beginning {
    COPY,
    CURRENT
  }

  private final Configuration options;

  VitessOptions(Configuration options) {
    this.options = options;
  }

  VitessSource source() {
    VitessSource.Builder source =
        VitessSource.builder(options.get(ENDPOINT), options.get(KEYSPACE))
            .copiesFirst(true)
            .access(access());
    Map<String, List<String>> excluded = excludedColumns();
    List<String> named = list(TABLES);
    if (named.isEmpty()) {
      source.otherTables();
    } else if (!named.containsAll(excluded.keySet())) {
      throw new IllegalArgumentException(
          "'exclude-columns' names the tables "
              + excluded.keySet()
              + ", but 'tables' has only "
              + named
              + ".");
    }
    for (String table : named.isEmpty() ? excluded.keySet() : named) {
      List<String> columns = excluded.getOrDefault(table, List.of());
      source.table(
          new TableSelection(
              table, Mode.REPLICA, List.of(), columns, List.of(), Map.of(), true, null, false));
    }
    patterns(EXCLUDE_TABLES).forEach(source::excludeTables);
    options.getOptional(TABLET_TYPE).ifPresent(source::tabletType);
    options.getOptional(NEW_COLUMNS).ifPresent(source::propagateNewColumns);
    options.getOptional(NEW_TABLES).ifPresent(source::includeNewTables);
    options.getOptional(ON_INCOMPATIBLE).ifPresent(source::onIncompatible);
    options.getOptional(RETRY_TIMEOUT).ifPresent(source::retryTimeout);
    if (options.getOptional(COPY_RATE).filter(rate -> rate < 1).isPresent()) {
      throw new IllegalArgumentException(
          "'copy-rate' must be at least 1; leave it out for no limit.");
    }
    options.getOptional(COPY_RATE).ifPresent(source::copyRate);
    if (options.get(START) == Beginning.CURRENT) {
      source.start(new Start.Current());
    }
    return source.build();
  }

  TypeChoice types() {
    return new TypeChoice(patterns(TEXT_COLUMNS));
  }

  private VitessAccess access() {
    VitessAccess usual = VitessAccess.usualFor(options.get(ENDPOINT));
    Optional<String> ca = options.getOptional(TLS_CA);
    boolean tls = options.getOptional(TLS).orElse(ca.isPresent() || usual.tls() != null);
    if (options.contains(PASSWORD) && !options.contains(USERNAME)) {
      throw new IllegalArgumentException("'password' needs a 'username'.");
    }
    return new VitessAccess(
        tls ? new Tls(ca.orElse(null), null, null) : null,
        options.getOptional(AUTH).orElse(usual.auth()),
        options.getOptional(USERNAME).orElse(""),
        new Secret(options.getOptional(PASSWORD).orElse("")),
        options.contains(CELLS) ? list(CELLS) : usual.cells(),
        options.getOptional(MYSQL_ENDPOINT).orElse(usual.mysqlEndpoint()));
  }

  /** Names and not patterns, so that the source finds a misspelt one. */
  private Map<String, List<String>> excludedColumns() {
    Map<String, List<String>> byTable = new TreeMap<>();
    for (String name : list(EXCLUDE_COLUMNS)) {
      String[] parts = name.split("\\.", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException(
            "'exclude-columns' takes names like table.column, and not '" + name + "'.");
      }
      byTable.computeIfAbsent(parts[0], table -> new ArrayList<>()).add(parts[1]);
    }
    return byTable;
  }

  private List<Pattern> patterns(ConfigOption<String> option) {
    try {
      return list(option).stream().map(NameFilter::compile).toList();
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "'%s' takes regular expressions, and '%s' is none: %s."
              .formatted(option.key(), e.getPattern(), e.getDescription()),
          e);
    }
  }

  private List<String> list(ConfigOption<String> option) {
    return Stream.of(options.getOptional(option).orElse("").split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private static ConfigOption<String> text(String key) {
    return ConfigOptions.key(key).stringType().noDefaultValue();
  }

  private static ConfigOption<Boolean> flag(String key) {
    return ConfigOptions.key(key).booleanType().noDefaultValue();
  }

  private static <T extends Enum<T>> ConfigOption<T> choice(String key, Class<T> type) {
    return ConfigOptions.key(key).enumType(type).noDefaultValue();
  }
}
