package io.millrace.check.schema;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a column's definition as far as the rules need it. Postgres's types get MySQL's names. */
final class SourceColumns {
  private static final Map<String, String> MYSQL =
      synonyms(
          "int=integer=int4 tinyint=int1 smallint=int2 mediumint=int3=middleint bigint=int8 decimal=dec=numeric=fixed double=real=float8"
              + " float=float4 char=character=nchar varchar=nvarchar mediumtext=long");
  private static final Map<String, String> POSTGRES =
      synonyms(
          "int=integer=int4=serial=serial4 smallint=int2=smallserial=serial2 bigint=int8=bigserial=serial8 decimal=numeric float=real=float4"
              + " double=float8=float boolean=bool text=citext=character=bpchar=xml=inet json=jsonb blob=bytea datetime=timestamp timestamp=timestamptz");

  /**
   * @param key "primary", "unique" or nothing
   */
  record Definition(Column column, String key) {}

  private SourceColumns() {}

  static Definition read(String name, Tokens tokens, Dialect dialect) {
    boolean serial =
        tokens.sees("serial", "bigserial", "smallserial", "serial2", "serial4", "serial8");
    ColumnType type = type(tokens, dialect);
    boolean nullable = !serial;
    String key = serial && dialect == Dialect.MYSQL ? "unique" : "";
    while (!tokens.atEnd()) {
      if (tokens.accept("not null", "auto_increment", "as identity")) {
        nullable = false;
      } else if (tokens.accept("unique key", "unique")) {
        key = key.isEmpty() ? "unique" : key;
      } else if (tokens.accept("primary key", "key")) {
        key = "primary";
      } else {
        tokens.skip();
      }
    }
    return new Definition(new Column(name, type, nullable, null), key);
  }

  static ColumnType type(Tokens tokens, Dialect dialect) {
    boolean postgres = dialect == Dialect.POSTGRES;
    tokens.accept("national");
    String typed = tokens.tableName().toLowerCase(Locale.ROOT);
    tokens.accept("precision", "varying");
    List<Tokens> arguments = tokens.sees("(") ? tokens.bracketed().items() : List.of();
    if (typed.equals("enum") && !postgres) {
      return new ColumnType(
          arguments.stream()
              .map(label -> "'" + label.value().replace("\\", "\\\\").replace("'", "''") + "'")
              .collect(joining(",", "enum(", ")")),
          null);
    }
    String sizes = arguments.stream().map(Tokens::text).collect(joining(","));
    sizes = sizes.matches("\\d{1,9}(,\\d{1,9})?") ? sizes : "";
    String name = (postgres ? POSTGRES : MYSQL).getOrDefault(typed, typed);
    if (tokens.accept("with time zone")) {
      name = typed.equals("time") ? "text" : "timestamp";
    }
    tokens.accept("without time zone", "signed");
    boolean unsigned = tokens.accept("unsigned", "zerofill");
    if (tokens.sees("[", "array")) {
      return new ColumnType("array", null);
    } else if (postgres && name.equals("uuid")) {
      return new ColumnType("char(36)", null);
    } else if (!postgres && name.matches("bool(ean)?|serial")) {
      return new ColumnType(name.equals("serial") ? "bigint unsigned" : "tinyint(1)", null);
    } else if (sizes.isEmpty()) {
      sizes =
          postgres && name.matches("datetime|time(stamp)?")
              ? "6"
              : !postgres && name.equals("decimal") ? "10" : "";
    }
    sizes += name.equals("decimal") && sizes.matches("\\d+") ? ",0" : "";
    return new ColumnType(
        name + (sizes.isEmpty() ? "" : "(" + sizes + ")") + (unsigned ? " unsigned" : ""), null);
  }

  /** Each group is a name and then what stands for it. */
  private static Map<String, String> synonyms(String groups) {
    Map<String, String> synonyms = new HashMap<>();
    for (String group : groups.split(" ")) {
      Stream.of(group.split("="))
          .skip(1)
          .forEach(synonym -> synonyms.put(synonym, group.split("=")[0]));
    }
    return Map.copyOf(synonyms);
  }
}
