package io.millrace.testbed.demo;

import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Vitess;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** A small shop on two shards: its schema, its first rows, and its traffic. */
final class Shop {
  static final String KEYSPACE = Keyspace.SHARDED.name();
  static final int CUSTOMERS = 1_000;
  static final int ORDERS = 20_000;

  static final String NEW_COLUMN = "ALTER TABLE orders ADD COLUMN coupon VARCHAR(16) AFTER total";

  private static final String VSCHEMA =
      """
      {"sharded": true,
       "vindexes": {"xxhash": {"type": "xxhash"}},
       "tables": {
         "customers": {"column_vindexes": [{"column": "id", "name": "xxhash"}]},
         "orders": {"column_vindexes": [{"column": "customer_id", "name": "xxhash"}]},
         "clicks": {"column_vindexes": [{"column": "customer_id", "name": "xxhash"}]}}}
      """;

  private static final List<String> SCHEMA =
      List.of(
          """
          create table customers (
            id bigint unsigned primary key, name varchar(80) not null, country char(2) not null
          ) charset utf8mb4
          """,
          """
          create table orders (
            id bigint unsigned primary key, customer_id bigint unsigned not null,
            status enum('new', 'paid', 'shipped') not null, total decimal(10, 2) not null,
            card_number varchar(19), placed_at datetime(3) not null
          ) charset utf8mb4
          """,
          "create table clicks (customer_id bigint unsigned not null, page varchar(80) not null)");

  private static final String INTO_ORDERS =
      "orders (id, customer_id, status, total, card_number, placed_at)";
  private static final List<String> COUNTRIES = List.of("BR", "DE", "IN", "JP", "US");

  private final Vitess vitess;
  private final Random random = new Random(1);
  private int orders = ORDERS;

  Shop(Vitess vitess) {
    this.vitess = vitess;
  }

  void load() throws IOException, InterruptedException, SQLException {
    vitess.applyVSchema(KEYSPACE, VSCHEMA);
    try (Connection connection = vitess.connect(KEYSPACE);
        Statement sql = connection.createStatement()) {
      for (String table : SCHEMA) {
        sql.execute(table);
      }
      insert(sql, "customers (id, name, country)", CUSTOMERS, this::customer);
      insert(sql, INTO_ORDERS, ORDERS, this::order);
    }
  }

  /** One customer clicks and orders, an order is paid, and now and then one is deleted. */
  void trade(int rounds) throws SQLException {
    try (Connection connection = vitess.connect(KEYSPACE);
        Statement sql = connection.createStatement()) {
      for (int round = 0; round < rounds; round++) {
        sql.execute(
            "insert into clicks (customer_id, page) values ("
                + anyOf(CUSTOMERS)
                + ", '/checkout')");
        sql.execute("insert into " + INTO_ORDERS + " values " + order(++orders));
        sql.execute("update orders set status = 'paid' where id = " + anyOf(orders));
        if (round % 5 == 0) {
          sql.execute("delete from orders where id = " + anyOf(orders));
        }
      }
    }
  }

  void addCoupons() throws SQLException {
    try (Connection connection = vitess.connect(KEYSPACE);
        Statement sql = connection.createStatement()) {
      sql.execute(NEW_COLUMN);
      sql.execute("update orders set coupon = 'WELCOME' where id > " + (orders - 3));
    }
  }

  private String customer(int id) {
    String country = COUNTRIES.get(random.nextInt(COUNTRIES.size()));
    return "(" + id + ", 'Customer " + id + "', '" + country + "')";
  }

  private String order(int id) {
    return "(%s, %s, 'new', %s / 100, '4111111111111111', now(3))"
        .formatted(id, anyOf(CUSTOMERS), anyOf(20_000));
  }

  private int anyOf(int count) {
    return 1 + random.nextInt(count);
  }

  private static void insert(Statement sql, String table, int count, IntFunction<String> row)
      throws SQLException {
    for (int first = 1; first <= count; first += 1000) {
      StringJoiner rows = new StringJoiner(", ", "insert into " + table + " values ", "");
      for (int id = first; id < first + 1000 && id <= count; id++) {
        rows.add(row.apply(id));
      }
      sql.execute(rows.toString());
    }
  }
}
