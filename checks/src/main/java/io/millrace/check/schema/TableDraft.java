package io.millrace.check.schema;

import static java.util.stream.Collectors.toCollection;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.Names;
import io.millrace.model.Place;
import io.millrace.model.TableLayout;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A source table on its way through the migrations. */
final class TableDraft {
  private static final String[] NOT_COLUMNS = {
    "constraint",
    "primary key",
    "unique",
    "foreign key",
    "check",
    "exclude using",
    "exclude (",
    "period for"
  };
  private static final String[] MYSQL_NOT_COLUMNS = {
    "key", "index", "fulltext", "spatial", "partition"
  };

  private final Dialect dialect;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Place> places = new HashMap<>();
  private final List<List<String>> uniqueKeys = new ArrayList<>();
  private final List<String> primaryKey = new ArrayList<>();

  TableDraft(Dialect dialect, Place place) {
    this.dialect = dialect;
    places.put("", place);
  }

  void copyFrom(TableDraft other) {
    columns.addAll(other.columns);
    other.uniqueKeys.forEach(key -> uniqueKeys.add(new ArrayList<>(key)));
    primaryKey.addAll(other.primaryKey);
  }

  /** A column or a constraint, as CREATE TABLE and ADD write it. */
  void add(Tokens item, Place place) {
    if (!isConstraint(item)) {
      item.accept("column");
      item.accept("if not exists");
      String name = item.value();
      if (indexOf(name) < 0) {
        define(columns.size(), name, item, place);
      }
      return;
    }
    item.until("primary key", "unique", "foreign key", "check");
    if (item.accept("primary key")) {
      primaryKey.clear();
      primaryKey.addAll(keyParts(item));
    } else if (item.accept("unique")) {
      addUniqueKey(item);
    }
  }

  void addUniqueKey(Tokens item) {
    uniqueKeys.add(keyParts(item));
  }

  /** One action of an ALTER TABLE. Those that change no column and no key are skipped. */
  void alter(Tokens action, Script script) {
    Place place = script.placeOf(action);
    if (action.accept("add column (", "add (")) {
      String list = "(" + action.text();
      Tokens.of(list, dialect).bracketed().items().forEach(item -> add(item, place));
    } else if (action.accept("add")) {
      add(action, place);
    } else if (action.accept("drop primary key")) {
      dropPrimaryKey();
    } else if (action.accept("drop")) {
      drop(action);
    } else if (action.sees("modify", "change")) {
      boolean renames = action.lowerCaseValue().equals("change");
      action.accept("column");
      action.accept("if exists");
      int index = existing(action.value());
      String name = renames ? action.value() : columns.get(index).name();
      rename(index, name, place);
      columns.remove(index);
      define(index, name, action, place);
    } else if (action.accept("rename") && !action.sees("index", "key", "constraint")) {
      action.accept("column");
      int index = existing(action.value());
      action.expect("to");
      rename(index, action.value(), place);
    } else if (dialect == Dialect.POSTGRES
        && action.accept("alter")
        && !action.sees("constraint")) {
      action.accept("column");
      alterColumn(existing(action.value()), action);
    }
  }

  KnownTable build(String namespace, String name) {
    List<Column> finished = columns.stream().map(this::underPrimaryKey).toList();
    List<String> required =
        finished.stream().filter(column -> !column.nullable()).map(Column::name).toList();
    List<String> key =
        Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
            .map(
                parts ->
                    parts.stream().map(part -> Names.match(part, required).orElse("")).toList())
            .filter(parts -> !parts.isEmpty() && !parts.contains(""))
            .findFirst()
            .orElse(List.of());
    return new KnownTable(
        new TableLayout(namespace, name, finished, key), true, Map.copyOf(places), Set.of());
  }

  /** Its columns stay NOT NULL. */
  private void dropPrimaryKey() {
    columns.replaceAll(this::underPrimaryKey);
    primaryKey.clear();
  }

  private Column underPrimaryKey(Column column) {
    return new Column(
        column.name(),
        column.type(),
        column.nullable() && !Names.containsIgnoringCase(primaryKey, column.name()),
        null);
  }

  private boolean isConstraint(Tokens item) {
    return item.sees(NOT_COLUMNS) || (dialect == Dialect.MYSQL && item.sees(MYSQL_NOT_COLUMNS));
  }

  private void drop(Tokens action) {
    if (action.accept("constraint")) {
      action.accept("if exists");
      if (action.value().endsWith("_pkey")) {
        dropPrimaryKey();
      }
    } else if (!isConstraint(action)) {
      action.accept("column");
      action.accept("if exists");
      int index = indexOf(action.value());
      if (index >= 0) {
        String name = columns.remove(index).name();
        primaryKey.removeIf(name::equalsIgnoreCase);
      }
    }
  }

  private void alterColumn(int index, Tokens action) {
    Column old = columns.get(index);
    ColumnType type =
        action.accept("set data type", "type") ? SourceColumns.type(action, dialect) : old.type();
    columns.set(
        index,
        new Column(
            old.name(),
            type,
            action.sees("drop not null") || (old.nullable() && !action.sees("set not null")),
            null));
  }

  private void define(int index, String name, Tokens tokens, Place place) {
    SourceColumns.Definition definition = SourceColumns.read(name, tokens, dialect);
    columns.add(index, definition.column());
    places.put(name, place);
    if (definition.key().equals("primary")) {
      primaryKey.clear();
      primaryKey.add(name);
    } else if (definition.key().equals("unique")) {
      uniqueKeys.add(new ArrayList<>(List.of(name)));
    }
  }

  private void rename(int index, String name, Place place) {
    Column old = columns.get(index);
    columns.set(index, new Column(name, old.type(), old.nullable(), null));
    places.put(name, place);
    Stream.concat(Stream.of(primaryKey), uniqueKeys.stream())
        .forEach(key -> key.replaceAll(part -> old.isNamed(part) ? name : part));
  }

  private static List<String> keyParts(Tokens item) {
    item.until("(");
    return item.atEnd()
        ? new ArrayList<>()
        : item.bracketed().items().stream()
            .map(part -> part.seesName() ? part.value() : "")
            .collect(toCollection(ArrayList::new));
  }

  private int existing(String name) {
    int index = indexOf(name);
    if (index < 0) {
      throw new Tokens.Unknown();
    }
    return index;
  }

  private int indexOf(String name) {
    for (int index = 0; index < columns.size(); index++) {
      if (dialect == Dialect.POSTGRES
          ? columns.get(index).name().equals(name)
          : columns.get(index).isNamed(name)) {
        return index;
      }
    }
    return -1;
  }
}
