package io.millrace.benchmark.data;

import io.millrace.testbed.ClickHouseServer;

/** The ClickHouse database of one run, which is dropped after it. */
public record Targets(ClickHouseServer server, String database, Rowset rowset, Form form)
    implements AutoCloseable {
  private static final String TABLES = "^orders_[0-9]+$";

  /** How many of the tables exist, and how many rows a query would see in them. */
  public record Count(int tables, long rows) {}

  public void createDatabase() {
    server.query("CREATE DATABASE " + database);
  }

  public void createTables() {
    for (String table : rowset.tableNames()) {
      server.query(
          "CREATE TABLE %s.%s (%s) ENGINE = ReplacingMergeTree(%s) ORDER BY `%sid`"
              .formatted(database, table, form.columns(rowset), form.version(), form.prefix));
    }
  }

  /** From metadata, so that asking often costs little. */
  public Count count() {
    String[] answer =
        server
            .query(
                "SELECT count(), sum(ifNull(total_rows, 0)) FROM system.tables WHERE database = '%s' AND match(name, '%s')"
                    .formatted(database, TABLES))
            .split("\t");
    return new Count(Integer.parseInt(answer[0]), Long.parseLong(answer[1]));
  }

  /** In any one table. ClickHouse slows inserts down at 1,000 and refuses them at 3,000. */
  public int mostParts() {
    return Integer.parseInt(
        server.query(
            "SELECT ifNull(max(active_parts), 0) FROM system.tables WHERE database = '"
                + database
                + "'"));
  }

  /** Fails unless there are this many rows, and those of the first pass have MySQL's values. */
  public void requireEqual(long rows, long checksum) {
    String found =
        count().rows()
            + " rows, checksum "
            + server.query(
                "SELECT sum(CRC32(concatWithSeparator('|', _table, %s))) FROM merge('%s', '%s') WHERE `%sid` < %s"
                    .formatted(
                        rowset.each(field -> field.clickHouseText(form.prefix)),
                        database,
                        TABLES,
                        form.prefix,
                        2 * Field.IDS_PER_PASS));
    String expected = rows + " rows, checksum " + checksum;
    if (!found.equals(expected)) {
      throw new IllegalStateException(
          database + " holds " + found + ", and MySQL " + expected + ".");
    }
  }

  @Override
  public void close() {
    server.query("DROP DATABASE " + database + " SYNC");
  }
}
