package io.millrace.job;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes up one history of DDL for a table, which each shard then goes through at its own pace. */
final class RandomTable {
  /** Each type may become any other of its family, with no value that strict mode would refuse. */
  private static final List<List<String>> FAMILIES =
      List.of(
          List.of("smallint", "int", "int unsigned", "bigint", "decimal(12, 2)"),
          List.of(
              "varchar(20)",
              "varchar(40) charset latin1",
              "text",
              "char(30)",
              "varchar(50) charset utf8mb4"),
          List.of("decimal(8, 1)", "decimal(12, 3)", "decimal(30, 6)", "double"),
          List.of("datetime", "datetime(3)", "datetime(6)"),
          List.of("enum('x', 'y')", "enum('x', 'y', 'z')", "enum('y', 'x')", "varchar(20)"));

  private static final List<String> DEFAULTS =
      List.of("7", "'seven'", "7.5", "'2007-07-07 07:07:07'", "'y'");

  private static final Map<String, String> WIDER =
      Map.of(
          "smallint",
          "int",
          "int",
          "bigint",
          "int unsigned",
          "bigint",
          "char(30)",
          "varchar(50) charset utf8mb4",
          "varchar(40) charset latin1",
          "varchar(50) charset utf8mb4",
          "decimal(8, 1)",
          "decimal(12, 3)",
          "decimal(12, 3)",
          "decimal(30, 6)",
          "datetime",
          "datetime(3)",
          "datetime(3)",
          "datetime(6)",
          "enum('y', 'x')",
          "enum('x', 'y', 'z')");

  private record Column(String name, int family, String type) {}

  private final Random random;
  private final List<String> history = new ArrayList<>();
  private final List<List<Column>> layouts = new ArrayList<>();
  private final List<String> freed = new ArrayList<>();
  private final boolean gentle;
  private int names;
  private boolean indexed;
  private boolean wideKey;

  /**
   * @param gentle whether to make up only changes that are followed in place
   */
  RandomTable(Random random, boolean gentle) {
    this.gentle = gentle;
    this.random = random;
    layouts.add(List.of(fresh("a", 1), fresh("b", 1), fresh("c", 1), fresh("n", 0), fresh("e", 4)));
  }

  String create() {
    return "create table t (id int primary key, k int not null default 0"
        + layouts.get(0).stream()
            .map(column -> ", " + column.name + " " + column.type)
            .collect(joining())
        + ")";
  }

  List<String> history() {
    return history;
  }

  Shard on(String name, Connection connection, int firstId) {
    return new Shard(name, connection, firstId);
  }

  final class Shard {
    private final Connection connection;
    private final int firstId;
    private final String name;
    private int applied;
    private boolean written;

    Shard(String name, Connection connection, int firstId) {
      this.name = name;
      this.connection = connection;
      this.firstId = firstId;
    }

    String name() {
      return name;
    }

    boolean hasWrittenSinceDdl() {
      return written;
    }

    String position() throws SQLException {
      return Scenario.rows(connection, "select @@global.gtid_executed").get(0);
    }

    int applied() {
      return applied;
    }

    void alter() throws SQLException {
      if (applied == history.size()) {
        invent();
      }
      execute(history.get(applied++));
      written = false;
    }

    void write(int count) throws SQLException {
      List<Column> columns = layouts.get(applied);
      written = true;
      for (int done = 0; done < count; done++) {
        int id = firstId + random.nextInt(20);
        Column any = pick(columns);
        execute(
            switch (random.nextInt(5)) {
              case 0 -> "delete from t where id = " + id;
              case 1 ->
                  "update t set " + any.name + " = " + value(any) + " where id % 4 = " + id % 4;
              default ->
                  "replace into t (id%s) values (%s%s)"
                      .formatted(
                          columns.stream().map(column -> ", " + column.name).collect(joining()),
                          id,
                          columns.stream().map(column -> ", " + value(column)).collect(joining()));
            });
      }
    }

    private void execute(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  private void invent() {
    List<Column> columns = new ArrayList<>(layouts.get(layouts.size() - 1));
    Column one = pick(columns);
    Column other = pick(columns);
    int choice = gentle ? pick(List.of(0, 1, 2, 6, 8, 9, 11, 12, 14, 18)) : random.nextInt(20);
    String change;
    if (choice < 6 || columns.size() < 3) {
      Column added = fresh(nextName(), random.nextInt(FAMILIES.size()));
      boolean takesDefault = !added.type.equals("text") && random.nextBoolean();
      change =
          "add "
              + added.name
              + " "
              + added.type
              + (takesDefault ? " default " + DEFAULTS.get(added.family) : "")
              + position(other);
      columns.add(added);
    } else if (choice < 8) {
      change = "drop " + one.name;
      columns.remove(one);
      freed.add(one.name);
    } else if (choice < 11) {
      Column renamed = new Column(nextName(), one.family, one.type);
      change = "rename column " + one.name + " to " + renamed.name;
      columns.set(columns.indexOf(one), renamed);
      freed.add(one.name);
    } else if (choice < 16) {
      Column changed = choice >= 14 ? one : gentle ? widened(one) : fresh(one.name, one.family);
      change =
          "modify " + one.name + " " + changed.type + (one.equals(other) ? "" : position(other));
      columns.set(columns.indexOf(one), changed);
    } else if (choice == 16 && !one.equals(other)) {
      change =
          "rename column %1$s to %2$s, rename column %2$s to %1$s".formatted(one.name, other.name);
      columns.removeAll(List.of(one, other));
      columns.addAll(
          List.of(
              new Column(other.name, one.family, one.type),
              new Column(one.name, other.family, other.type)));
    } else if (choice == 17) {
      wideKey = !wideKey;
      change = "drop primary key, add primary key " + (wideKey ? "(k, id)" : "(id)");
    } else {
      indexed = !indexed;
      change = indexed ? "add index i (k), comment 'c'" : "drop index i";
    }
    boolean truncates = choice == 19 && random.nextBoolean();
    indexed ^= truncates;
    history.add(truncates ? "truncate table t" : "alter table t " + change);
    layouts.add(columns);
  }

  private static Column widened(Column column) {
    return new Column(column.name, column.family, WIDER.getOrDefault(column.type, column.type));
  }

  private String nextName() {
    return !gentle && !freed.isEmpty() && random.nextInt(3) == 0 ? freed.remove(0) : "c" + names++;
  }

  private String position(Column after) {
    return pick(List.of("", "", " first", " after " + after.name));
  }

  private Column fresh(String name, int family) {
    return new Column(name, family, pick(FAMILIES.get(family)));
  }

  private String value(Column column) {
    int number = random.nextInt(30_000);
    return number % 9 == 0
        ? "null"
        : switch (column.family) {
          case 0 -> "" + number;
          case 1 -> "'é " + column.name + " " + number + "'";
          case 2 -> number + ".125";
          case 3 -> "'2020-01-01 00:00:00.123456' + interval " + number + " minute";
          default -> number % 2 == 0 ? "'x'" : "'y'";
        };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
