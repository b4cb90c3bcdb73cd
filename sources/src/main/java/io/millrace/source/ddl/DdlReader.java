package io.millrace.source.ddl;

import io.millrace.model.sql.Dialect;
import io.millrace.model.sql.Tokens;
import io.millrace.source.ddl.Change.AddColumn;
import io.millrace.source.ddl.Change.ChangeColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads the DDL that can be followed in place, and calls all else not understood, which costs a
 * recopy. A general parser would accept more, and then each clause that its caller overlooked would
 * be a wrong value.
 */
public final class DdlReader {
  private static final String[] INDEXES = {
    "index", "key", "unique", "fulltext", "spatial", "foreign key", "check"
  };

  private static final String[] HARMLESS_OPTIONS = {
    "algorithm",
    "lock",
    "comment",
    "auto_increment",
    "row_format",
    "key_block_size",
    "compression",
    "encryption",
    "max_rows",
    "min_rows",
    "avg_row_length",
    "stats_auto_recalc",
    "stats_persistent",
    "stats_sample_pages"
  };

  private final List<Change> changes = new ArrayList<>();

  private DdlReader() {}

  public static Ddl read(String statement) {
    Tokens tokens = Tokens.of(statement, Dialect.MYSQL);
    List<String> names = tokens.names();
    try {
      if (tokens.accept("alter table")) {
        return new Ddl.Alter(tokens.tableName(), new DdlReader().changes(tokens));
      } else if (tokens.accept("truncate table", "truncate")) {
        return new Ddl.Truncate(tokens.tableName());
      } else if (tokens.accept("create table if not exists", "create table")) {
        return new Ddl.Create(tokens.tableName());
      } else if (tokens.accept("rename table", "rename tables")) {
        return rename(tokens);
      } else if (tokens.accept("drop index")) {
        Change change = new Change.LoseIndex(tokens.value());
        tokens.expect("on");
        return new Ddl.Alter(tokens.tableName(), List.of(change));
      } else if (tokens.accept(
          "create index", "create unique", "create fulltext", "create spatial")) {
        while (!tokens.accept("on")) {
          tokens.value();
        }
        return new Ddl.Alter(tokens.tableName(), List.of());
      } else if (tokens.accept("drop table", "drop tables", "alter ignore", "import table")) {
        return new Ddl.Replace(tokens.names());
      }
      return new Ddl.Unrelated();
    } catch (Tokens.Unknown e) {
      return new Ddl.Replace(names);
    }
  }

  /** Every word and name in a statement, without its strings. */
  public static List<String> namesIn(String statement) {
    return Tokens.of(statement, Dialect.MYSQL).names();
  }

  private static Ddl rename(Tokens tokens) {
    List<Ddl.Rename.Step> steps = new ArrayList<>();
    Set<List<String>> databases = new HashSet<>();
    for (Tokens step : tokens.items()) {
      String from = nameIn(step, databases);
      step.expect("to");
      steps.add(new Ddl.Rename.Step(from, nameIn(step, databases)));
    }
    // Across databases, one name can stand for two tables.
    if (databases.size() > 1) {
      throw new Tokens.Unknown();
    }
    return new Ddl.Rename(List.copyOf(steps));
  }

  private static String nameIn(Tokens tokens, Set<List<String>> databases) {
    List<String> path = tokens.path();
    databases.add(path.subList(0, path.size() - 1));
    return path.get(path.size() - 1);
  }

  private List<Change> changes(Tokens tokens) {
    boolean ranges = tokens.mentions("than");
    for (Tokens item : tokens.items()) {
      try {
        // A partition clause comes last, and has commas of its own.
        if (partitions(item, ranges)) {
          break;
        }
        change(item);
      } catch (Tokens.Unknown | NumberFormatException e) {
        changes.add(new Change.NotUnderstood());
      }
    }
    return List.copyOf(changes);
  }

  private boolean partitions(Tokens item, boolean ranges) {
    if (item.accept("drop partition", "truncate partition")) {
      changes.add(new Change.DropPartitions());
      return true;
    }
    if (item.accept("exchange partition")) {
      item.value();
      item.expect("with table");
      changes.add(new Change.Exchange(item.tableName()));
      return true;
    }
    // Reorganizing a LIST drops the rows whose values it no longer lists.
    if (item.accept("discard", "import") || (!ranges && item.accept("reorganize partition"))) {
      changes.add(new Change.ReplaceRows());
      return true;
    }
    return item.accept(
        "add partition",
        "reorganize partition",
        "coalesce partition",
        "rebuild partition",
        "optimize partition",
        "analyze partition",
        "check partition",
        "partition by",
        "remove partitioning");
  }

  private void change(Tokens item) {
    if (item.accept("add")) {
      add(item);
    } else if (item.accept("drop")) {
      drop(item);
    } else if (item.accept("modify column", "modify")) {
      String name = item.value();
      redefine(name, name, item);
    } else if (item.accept("change column", "change")) {
      redefine(item.value(), item.value(), item);
    } else if (item.accept("rename column")) {
      String from = item.value();
      item.expect("to");
      changes.add(new ChangeColumn(from, item.value(), null));
    } else if (item.accept("rename index", "rename key")) {
      changes.add(new Change.LoseIndex(item.value()));
    } else if (item.accept("rename to", "rename as", "rename")) {
      changes.add(new Change.RenameTable(item.tableName()));
    } else if (!item.accept("alter", "force", "enable keys", "disable keys", "with", "without")) {
      options(item);
    }
  }

  private void add(Tokens item) {
    if (item.sees("primary key", "constraint") && item.mentions("primary")) {
      throw new Tokens.Unknown();
    }
    if (item.sees("constraint") || item.sees(INDEXES)) {
      return;
    }
    item.accept("column");
    for (Tokens column : item.sees("(") ? item.bracketed().items() : List.of(item)) {
      changes.add(new AddColumn(ColumnReader.read(column.value(), column)));
    }
  }

  private void drop(Tokens item) {
    if (item.accept("primary key")) {
      changes.add(new Change.LoseIndex("PRIMARY"));
    } else if (item.accept("index", "key", "constraint")) {
      changes.add(new Change.LoseIndex(item.value()));
    } else if (item.accept("foreign key", "check")) {
      item.value();
    } else {
      item.accept("column");
      changes.add(new Change.DropColumn(item.value()));
    }
    if (!item.atEnd()) {
      throw new Tokens.Unknown();
    }
  }

  /** The rename counts even if the rest is not understood: a left-out column must stay known. */
  private void redefine(String from, String to, Tokens definition) {
    try {
      changes.add(new ChangeColumn(from, to, ColumnReader.read(to, definition)));
    } catch (Tokens.Unknown | NumberFormatException e) {
      changes.add(new ChangeColumn(from, to, null));
      throw e;
    }
  }

  private void options(Tokens item) {
    while (!item.atEnd()) {
      item.accept("default");
      if (item.accept("character set", "charset", "collate")) {
        item.accept("=");
        changes.add(new Change.DefaultCharset(ColumnReader.charsetOf(item.lowerCaseValue())));
      } else if (item.accept("engine =", "engine")) {
        if (!item.lowerCaseValue().equals("innodb")) {
          throw new Tokens.Unknown();
        }
      } else {
        item.expect(HARMLESS_OPTIONS);
        item.accept("=");
        item.value();
      }
    }
  }
}
