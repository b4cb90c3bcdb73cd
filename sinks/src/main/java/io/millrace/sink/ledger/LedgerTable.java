package io.millrace.sink.ledger;

import io.millrace.model.ByteWriter;
import io.millrace.model.Json;
import io.millrace.model.PipelineStop;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.ClickHouseErrors;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.RowBinary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code _millrace}: JSON values by pipeline, kind, source table and detail, the last
 * write winning. It is created by its first write, and reads as empty until then.
 */
public record LedgerTable(ClickHouse clickHouse, SinkSettings settings) {
  public static final String NAME = "_millrace";

  private static final List<String> COLUMNS =
      List.of("pipeline", "kind", "source_table", "detail", "value");

  /** A kind of entry, with the record that its JSON holds. Both are a stored format. */
  record Kind<T>(String name, Class<T> type) {}

  /**
   * @param age by ClickHouse's clock; zero in an entry that is to be written
   */
  record Entry<T>(String table, String detail, T value, Duration age) {
    Entry(String table, String detail, T value) {
      this(table, detail, value, Duration.ZERO);
    }
  }

  /**
   * Runs a CREATE, and makes the database only if it is missing, which needs a grant of its own.
   */
  public static void inDatabase(ClickHouse clickHouse, SinkSettings settings, String create) {
    try {
      clickHouse.queryLarge(create);
    } catch (PipelineStop failure) {
      if (!ClickHouseErrors.isMissingDatabase(failure)) {
        throw failure;
      }
      clickHouse.execute(
          "CREATE DATABASE IF NOT EXISTS "
              + Sql.name(settings.database())
              + settings.replication().onCluster());
      clickHouse.queryLarge(create);
    }
  }

  /**
   * @param table null for all
   */
  <T> List<Entry<T>> read(Kind<T> kind, @Nullable String table) {
    String sql =
        "SELECT source_table, detail, value, dateDiff('millisecond', updated, now64(9))"
            + " FROM %s FINAL WHERE pipeline = %s AND kind = %s"
                .formatted(quotedName(), Sql.text(settings.pipeline()), Sql.text(kind.name))
            + (table == null ? "" : " AND source_table = " + Sql.text(table));
    List<Entry<T>> entries = new ArrayList<>();
    try {
      for (List<String> row : clickHouse.query(sql)) {
        entries.add(
            new Entry<>(
                row.get(0),
                row.get(1),
                Json.read(row.get(2), kind.type),
                Duration.ofMillis(Long.parseLong(row.get(3)))));
      }
    } catch (PipelineStop failure) {
      if (!ClickHouseErrors.isMissingTable(failure)) {
        throw failure;
      }
    } catch (IOException e) {
      throw new PipelineStop(
          "ledger-unreadable",
          "",
          "An entry of kind '" + kind.name + "' in " + quotedName() + " cannot be read.",
          "run the release that wrote it, or drop that table, after which all is copied anew.");
    }
    return entries;
  }

  <T> void write(Kind<T> kind, List<Entry<T>> entries) {
    ByteWriter body = new ByteWriter();
    body.write(RowBinary.header(COLUMNS, Collections.nCopies(COLUMNS.size(), "String")));
    for (Entry<T> entry : entries) {
      List.of(settings.pipeline(), kind.name, entry.table, entry.detail, Json.write(entry.value))
          .forEach(cell -> body.write(RowBinary.string(cell)));
    }
    insertOrCreate(
        clickHouse,
        settings,
        NAME,
        COLUMNS,
        body,
        "(pipeline String, kind String, source_table String, detail String, value String, updated DateTime64(9, 'UTC') DEFAULT now64(9)) ENGINE = "
            + settings.replication().engine("ReplacingMergeTree(updated)")
            + " ORDER BY (pipeline, kind, source_table, detail) SETTINGS old_parts_lifetime = 30 COMMENT 'millrace ledger, format 1'");
  }

  /**
   * @param definition what follows the table's name in its CREATE
   */
  static void insertOrCreate(
      ClickHouse clickHouse,
      SinkSettings settings,
      String name,
      List<String> columns,
      ByteWriter body,
      String definition) {
    String table = Sql.table(settings.database(), name);
    try {
      clickHouse.insert(table, columns, body::writeTo);
    } catch (PipelineStop failure) {
      if (!ClickHouseErrors.isMissingTable(failure)) {
        throw failure;
      }
      inDatabase(
          clickHouse,
          settings,
          "CREATE TABLE IF NOT EXISTS "
              + table
              + settings.replication().onCluster()
              + " "
              + definition);
      clickHouse.insert(table, columns, body::writeTo);
    }
  }

  private String quotedName() {
    return Sql.table(settings.database(), NAME);
  }
}
