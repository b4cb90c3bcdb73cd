package io.millrace.benchmark.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.testbed.Vitess;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes a workload's rows to MySQL. */
public final class Source {
  private static final String NUMBERS =
      """
      create temporary table numbers (i bigint primary key)
        with recursive r (i) as (select 0 union all select i + 1 from r where i < 999) select i from r;
      """;

  private final Vitess vitess;
  private final Rowset rowset;
  private final String keyspace;
  private final List<String> shards;

  public Source(Vitess vitess, Rowset rowset) {
    this.vitess = vitess;
    this.rowset = rowset;
    keyspace = rowset.keyspace().name();
    shards = rowset.keyspace().shards();
  }

  /** Replaces the keyspace's tables, and makes the changes. */
  public Backlog write() throws Exception {
    createTables();
    boolean updates = rowset.changes() == Rowset.Changes.UPDATES;
    if (updates) {
      transact(this::insert);
    }
    Map<String, String> start = positions();
    transact(updates ? Source::update : this::insert);
    return new Backlog(rowset, start, positions(), checksum());
  }

  /** Inserts the rows numbered {@code first} to {@code first + count - 1}. */
  public String insertValues(String table, int first, int count) {
    return "insert into %s select %s from json_table('%s', '$[*]' columns (n bigint path '$')) x"
        .formatted(
            table,
            rowset.each(Field::mysqlValue),
            IntStream.range(first, first + count).boxed().toList());
  }

  private void createTables() throws Exception {
    StringBuilder script = new StringBuilder();
    for (String old :
        column(
            shards.get(0),
            "select table_name from information_schema.tables where table_schema = database()")) {
      script.append("drop table ").append(old).append(";\n");
    }
    for (String table : rowset.tableNames()) {
      script.append(
          "create table %s (%s);\n"
              .formatted(table, rowset.each(field -> field.name() + " " + field.mysqlType())));
    }
    for (String shard : shards) {
      vitess.direct(keyspace, shard, script.toString().getBytes(UTF_8));
    }
    vitess.control("ReloadSchemaKeyspace", "--include-primary", keyspace);
    if (shards.size() > 1) {
      vitess.applyVSchema(
          keyspace,
          rowset.tableNames().stream()
              .map(
                  table ->
                      "\""
                          + table
                          + "\": {\"column_vindexes\": [{\"column\": \"id\", \"name\": \"hash\"}]}")
              .collect(
                  joining(
                      ", ",
                      "{\"sharded\": true, \"vindexes\": {\"hash\": {\"type\": \"xxhash\"}}, \"tables\": {",
                      "}}")));
    }
  }

  private interface Transaction {
    String sql(String table, int first, int count);
  }

  /**
   * Deals transactions to shards and tables in turn. It goes past vtgate, which would take longer.
   */
  private void transact(Transaction transaction) throws Exception {
    int size = rowset.rowsPerTransaction();
    List<String> tables = rowset.tableNames();
    for (int shard = 0; shard < shards.size(); shard++) {
      StringBuilder script = new StringBuilder(NUMBERS);
      for (int turn = shard; turn * size < rowset.rows(); turn += shards.size()) {
        String table = tables.get(turn / shards.size() % tables.size());
        script
            .append(
                transaction.sql(table, turn * size, Math.min(size, rowset.rows() - turn * size)))
            .append(";\n");
      }
      vitess.direct(keyspace, shards.get(shard), script.toString().getBytes(UTF_8));
    }
  }

  private String insert(String table, int first, int count) {
    return "insert into %s select %s from (select i + %s as n from numbers where i < %s) x"
        .formatted(table, rowset.each(Field::mysqlValue), first, count);
  }

  private static String update(String table, int first, int count) {
    long id = Field.IDS_PER_PASS + first;
    return "update %s set c2 = c2 + 1, c5 = 'returned' where id >= %s and id < %s"
        .formatted(table, id, id + count);
  }

  private Map<String, String> positions() throws SQLException {
    Map<String, String> positions = new TreeMap<>();
    for (String shard : shards) {
      positions.put(shard, "MySQL56/" + column(shard, "select @@global.gtid_executed").get(0));
    }
    return positions;
  }

  public long checksum() throws SQLException {
    long sum = 0;
    for (String shard : shards) {
      for (String table : rowset.tableNames()) {
        String query =
            "select ifnull(sum(crc32(concat_ws('|', '%s', %s))), 0) from %s"
                .formatted(table, rowset.each(Field::mysqlText), table);
        sum += Long.parseLong(column(shard, query).get(0));
      }
    }
    return sum;
  }

  private List<String> column(String shard, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = vitess.connect(keyspace + ":" + shard);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
