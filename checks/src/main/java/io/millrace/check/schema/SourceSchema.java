package io.millrace.check.schema;

import io.millrace.model.Finding;
import io.millrace.model.Place;
import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The tables that MySQL or Postgres migrations leave. Only names, types, nullability and keys are
 * read, so a clause that is new to this reader cannot make it fail.
 */
public final class SourceSchema {
  private static final Pattern TABLE_DDL = Pattern.compile("(?i)\\b(alter|create)\\s+table\\b");

  private final Dialect dialect;
  private final Map<List<String>, TableDraft> tables = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private String namespace;

  /**
   * @param namespace the keyspace, database or schema of the tables that name none
   */
  public SourceSchema(Dialect dialect, String namespace, List<Script> scripts) {
    this.dialect = dialect;
    this.namespace = namespace;
    scripts.forEach(script -> read(script, false));
  }

  public List<KnownTable> tables() {
    return tables.entrySet().stream()
        .map(table -> table.getValue().build(table.getKey().get(0), table.getKey().get(1)))
        .toList();
  }

  /** The statements that change a table and could not be read. */
  public List<Finding> findings() {
    return findings;
  }

  /**
   * @param inBlock whether the script is procedural code, whose conditions are taken to hold
   */
  private void read(Script script, boolean inBlock) {
    for (Tokens statement : script.statements(dialect)) {
      Place place = script.placeOf(statement);
      try {
        if (inBlock) {
          statement.until("alter table", "create table", "drop table", "execute");
        }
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
    if (statement.accept("create table", "create unlogged table", "create or replace table")) {
      create(statement, script, place);
    } else if (statement.accept("alter table", "alter ignore table", "alter online table")) {
      alter(statement, script);
    } else if (statement.accept("drop table", "drop tables")) {
      statement.accept("if exists");
      statement.items().forEach(item -> tables.remove(nameOf(item)));
    } else if (statement.accept("rename table", "rename tables")) {
      for (Tokens item : statement.items()) {
        List<String> old = nameOf(item);
        item.expect("to");
        move(old, nameOf(item));
      }
    } else if (statement.accept("create unique index") && !statement.mentions("where")) {
      statement.until("on");
      statement.expect("on only", "on");
      Optional.ofNullable(tables.get(nameOf(statement)))
          .ifPresent(table -> table.addUniqueKey(statement));
    } else if (statement.accept("use")) {
      namespace = statement.value();
    } else if (dialect == Dialect.POSTGRES && statement.accept("do") && statement.seesText()) {
      read(new Script(script.placeOf(statement), statement.value()), true);
    } else if (!statement.sees(
            "insert", "comment", "grant", "update", "create function", "create or replace function")
        && TABLE_DDL.matcher(statement.text()).find()) {
      findings.add(
          script.unread(place, "This statement may change a table, depending on what it computes"));
    }
  }

  private void create(Tokens statement, Script script, Place place) {
    boolean keeps = statement.accept("if not exists");
    List<String> name = nameOf(statement);
    TableDraft table = new TableDraft(dialect, place);
    if (statement.accept("like", "partition of")) {
      table.copyFrom(existing(nameOf(statement)));
    } else {
      for (Tokens item : statement.bracketed().items()) {
        if (item.accept("like")) {
          table.copyFrom(existing(nameOf(item)));
        } else if (!item.atEnd()) {
          table.add(item, script.placeOf(item));
        }
      }
      if (statement.accept("inherits")) {
        statement.bracketed().items().forEach(parent -> table.copyFrom(existing(nameOf(parent))));
      }
    }
    if (!keeps || !tables.containsKey(name)) {
      tables.put(name, table);
    }
    if (statement.mentions("select")) {
      throw new Tokens.Unknown();
    }
  }

  private void alter(Tokens statement, Script script) {
    boolean optional = statement.accept("if exists");
    statement.accept("only");
    List<String> name = nameOf(statement);
    // pg_dump writes ALTER TABLE for the owners of sequences and views too.
    if (!tables.containsKey(name) && (optional || statement.sees("owner to"))) {
      return;
    }
    TableDraft table = existing(name);
    for (Tokens action : statement.items()) {
      List<String> next = name;
      if (action.accept("set schema")) {
        next = List.of(action.value(), name.get(1));
      } else if (action.accept("rename to", "rename as")
          || (action.sees("rename") && !action.mentions("to") && action.accept("rename"))) {
        next = List.of(name.get(0), action.tableName());
      } else {
        table.alter(action, script);
      }
      move(name, next);
      name = next;
    }
  }

  private void move(List<String> from, List<String> to) {
    if (!from.equals(to)) {
      tables.put(to, existing(from));
      tables.remove(from);
    }
  }

  private TableDraft existing(List<String> name) {
    return Optional.ofNullable(tables.get(name)).orElseThrow(Tokens.Unknown::new);
  }

  /** As it was first spelled, if a table differs from it by letter case alone. */
  private List<String> nameOf(Tokens tokens) {
    List<String> path = tokens.path();
    List<String> name =
        List.of(path.size() > 1 ? path.get(path.size() - 2) : namespace, path.get(path.size() - 1));
    return tables.containsKey(name) || dialect == Dialect.POSTGRES
        ? name
        : tables.keySet().stream()
            .filter(
                known ->
                    known.get(0).equalsIgnoreCase(name.get(0))
                        && known.get(1).equalsIgnoreCase(name.get(1)))
            .findFirst()
            .orElse(name);
  }
}
