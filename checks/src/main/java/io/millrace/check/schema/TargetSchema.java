package io.millrace.check.schema;

import io.millrace.model.Finding;
import io.millrace.model.Place;
import io.millrace.model.TargetCatalog;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import io.millrace.transform.Options;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The user's ClickHouse tables and views. Files and a live server are read by the same code, since
 * ClickHouse gives each table's definition as a CREATE statement.
 */
public final class TargetSchema {
  private final Map<TableName, TargetTable> tables = new LinkedHashMap<>();
  private final Map<TableName, TargetView> views = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Consumer<TableName> loader;
  private final @Nullable String zone;
  private String database = "";

  private TargetSchema(BiConsumer<TargetSchema, TableName> loader, @Nullable String zone) {
    this.loader = name -> loader.accept(this, name);
    this.zone = zone;
  }

  public static TargetSchema ofScripts(List<Script> scripts) {
    TargetSchema schema = new TargetSchema((self, name) -> {}, null);
    scripts.forEach(schema::read);
    return schema;
  }

  /** Reads each database when it is first asked about. */
  public static TargetSchema live(TargetCatalog catalog) {
    Set<String> loaded = new HashSet<>();
    return live(
        catalog.zone(),
        name ->
            loaded.add(name.database())
                ? catalog.definitions(name.database(), List.of())
                : Map.of());
  }

  /**
   * @param definitions gives, for a name that is not yet known, CREATE statements by table name
   */
  public static TargetSchema live(
      String zone, Function<TableName, Map<String, String>> definitions) {
    return new TargetSchema(
        (self, wanted) ->
            new TreeMap<>(definitions.apply(wanted))
                .forEach(
                    (name, text) ->
                        self.read(new Script(new Place(wanted.database() + "." + name, 0), text))),
        zone);
  }

  public boolean isLive() {
    return zone != null;
  }

  /** The server's own; not known from files. */
  public Optional<String> zone() {
    return Optional.ofNullable(zone);
  }

  public Optional<TargetTable> find(TableName name) {
    if (!tables.containsKey(name)) {
      loader.accept(name);
    }
    return known(name);
  }

  /** Of a live server, those that have been loaded. */
  public List<TargetTable> tables() {
    return List.copyOf(tables.values());
  }

  public List<TargetView> views() {
    return List.copyOf(views.values());
  }

  /** The statements in files that could not be read. */
  public List<Finding> findings() {
    return isLive() ? List.of() : findings;
  }

  private Optional<TargetTable> known(TableName name) {
    return Optional.ofNullable(tables.get(name))
        .or(() -> tables.values().stream().filter(table -> table.name().mayBe(name)).findFirst());
  }

  private void read(Script script) {
    for (Tokens statement : script.statements(Dialect.CLICKHOUSE)) {
      Place place = script.placeOf(statement);
      try {
        apply(statement, script, place);
      } catch (Tokens.Unknown unknown) {
        findings.add(
            script.unread(
                place,
                "This statement cannot be read, or names a table or column that no earlier one has made"));
      }
    }
  }

  private void apply(Tokens statement, Script script, Place place) {
    if (statement.accept("create table", "create or replace table", "replace table")) {
      createTable(statement, script, place);
    } else if (statement.accept(
        "create materialized view", "create or replace materialized view")) {
      createView(statement, script, place);
    } else if (statement.accept("alter table")) {
      alter(TableName.read(statement, database), statement, script);
    } else if (statement.accept("drop table", "drop view")) {
      statement.accept("if exists");
      for (Tokens item : statement.items()) {
        TableName name = TableName.read(item, database);
        tables.keySet().removeIf(name::mayBe);
        views.keySet().removeIf(name::mayBe);
      }
    } else if (statement.accept("rename table", "exchange tables")) {
      statement.items().forEach(this::rename);
    } else if (statement.accept("use")) {
      database = statement.value();
    }
  }

  private void createTable(Tokens statement, Script script, Place place) {
    boolean keeps = statement.accept("if not exists");
    TableName name = TableName.read(statement, database);
    TargetTable table =
        new TargetTable(
            name, List.of(), "", List.of(), List.of(), List.of(), Options.none(place), place);
    if (statement.accept("as", "clone as")) {
      TargetTable like = existing(TableName.read(statement, database));
      table = like.with(name, like.columns(), place);
    } else {
      List<TargetColumn> columns = new ArrayList<>();
      for (Tokens item : statement.bracketed().items()) {
        if (item.sees("primary key")) {
          table = table.withClauses(item, script);
        } else if (!item.atEnd() && !isNoColumn(item)) {
          columns.add(TargetColumn.read(item, script));
        }
      }
      table = table.with(name, columns, place);
    }
    if (!keeps || !tables.containsKey(name)) {
      tables.put(name, table.withClauses(statement, script));
    }
  }

  private static boolean isNoColumn(Tokens item) {
    return (item.sees("index") && item.mentions("type"))
        || (item.sees("projection") && (item.mentions("select") || item.mentions("index")))
        || (item.sees("constraint") && (item.mentions("check") || item.mentions("assume")));
  }

  private void createView(Tokens statement, Script script, Place place) {
    boolean keeps = statement.accept("if not exists");
    TableName name = TableName.read(statement, database);
    boolean refreshable = statement.sees("refresh");
    statement.until("to", "engine", "as");
    if (statement.accept("to") && !(keeps && views.containsKey(name))) {
      TableName to = TableName.read(statement, name.database());
      statement.until("as");
      statement.expect("as");
      views.put(name, TargetView.read(name, to, refreshable, statement, script, place));
    }
  }

  private void rename(Tokens item) {
    TableName from = TableName.read(item, database);
    boolean exchanges = item.sees("and");
    item.expect("to", "and");
    TableName to = TableName.read(item, database);
    Optional<TargetTable> other = exchanges ? Optional.of(existing(to)) : Optional.empty();
    if (!views.keySet().stream().anyMatch(from::mayBe)) {
      TargetTable table = existing(from);
      tables.keySet().removeIf(name -> name.mayBe(from) || name.mayBe(to));
      tables.put(to, table.with(to, table.columns(), table.place()));
      other.ifPresent(
          swapped -> tables.put(from, swapped.with(from, swapped.columns(), swapped.place())));
    }
  }

  private void alter(TableName name, Tokens statement, Script script) {
    Optional<TargetView> view =
        views.values().stream().filter(known -> known.name().mayBe(name)).findFirst();
    if (statement.accept("modify query")) {
      view.ifPresent(
          old ->
              views.put(
                  old.name(),
                  TargetView.read(
                      old.name(),
                      old.to(),
                      old.refreshable(),
                      statement,
                      script,
                      script.placeOf(statement))));
    } else if (statement.accept("modify setting")) {
      TargetTable table = existing(name);
      tables.put(
          table.name(),
          table.withClauses(
              Tokens.of("settings " + statement.text(), Dialect.CLICKHOUSE),
              new Script(script.placeOf(statement), "")));
    } else if (view.isEmpty()) {
      TargetTable table = existing(name);
      for (Tokens action : statement.items()) {
        table =
            action.sees("modify order by") && action.accept("modify")
                ? table.withClauses(action, script)
                : table.with(table.name(), altered(table, action, script), table.place());
      }
      tables.put(table.name(), table);
    }
  }

  private static List<TargetColumn> altered(TargetTable table, Tokens action, Script script) {
    List<TargetColumn> columns = new ArrayList<>(table.columns());
    if (action.accept("add column if not exists", "add column")) {
      Matcher position =
          Pattern.compile("(?is).*\\s(?:(first)|after\\s+[`\"]?([^`\"\\s]+)[`\"]?)")
              .matcher(action.text());
      TargetColumn added = TargetColumn.read(action, script);
      if (table.column(added.name()).isEmpty()) {
        columns.add(
            !position.matches()
                ? columns.size()
                : position.group(1) != null
                    ? 0
                    : table.columnNames().indexOf(position.group(2)) + 1,
            added);
      }
    } else if (action.accept("drop column if exists", "drop column")) {
      String dropped = String.join(".", action.path());
      columns.removeIf(column -> column.name().equals(dropped));
    } else if (action.accept("rename column if exists", "rename column")) {
      String old = String.join(".", action.path());
      action.expect("to");
      String next = String.join(".", action.path());
      columns.replaceAll(column -> column.name().equals(old) ? column.renamed(next) : column);
    } else if (action.accept("modify column if exists", "modify column")) {
      boolean removes = action.text().matches("(?is).*\\sremove\\s+(default|materialized|alias)");
      TargetColumn change = TargetColumn.read(action, script);
      columns.replaceAll(
          column ->
              !column.name().equals(change.name())
                  ? column
                  : removes
                      ? new TargetColumn(column.name(), column.type(), "", "", change.place())
                      : column.modified(change));
    }
    return columns;
  }

  private TargetTable existing(TableName name) {
    return known(name).orElseThrow(Tokens.Unknown::new);
  }
}
