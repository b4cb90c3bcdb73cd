package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The user's own tables, and the rules in the running job. */
class ConnectModeIT extends Scenario {
  private static final String UNWRAP =
      """
      transforms:
        - name: unwrap
          type: io.debezium.transforms.ExtractNewRecordState
          delete.tombstone.handling.mode: rewrite
      """;

  ConnectModeIT() {
    super(Keyspace.UNSHARDED);
  }

  @BeforeEach
  void createDatabase() {
    target("CREATE DATABASE " + database);
  }

  /** With no version, the last insert wins, so one row out of order would stay wrong. */
  @Test
  void everyChangeArrivesInOrderThroughACopyAndAKill() throws Exception {
    sql(
        "create table t (id int primary key, v int not null, pad varchar(200) not null default '')");
    fill("t", 40_000, id -> id + ", 0, '" + "x".repeat(200) + "'");
    target(
        "CREATE TABLE $.t (id Int32, v Int32, __deleted Bool) ENGINE = ReplacingMergeTree ORDER BY id");
    target("INSERT INTO $.t VALUES (-1, 7, false)");
    pipeline(UNWRAP + "job:\n  checkpoint-interval: 300ms");
    Command job = spawnJob();
    Random random = new Random(1);
    for (int round = 0; round < 2; round++) {
      Command running = job;
      while (!running.output().contains("caught up")) {
        assertThat(running.hasEnded()).as(running.output()).isFalse();
        sql(
            "update t set v = v + 1 where id in (%s, %s)"
                .formatted(39_990 + random.nextInt(10), 1 + random.nextInt(40_000)),
            "delete from t where id = " + random.nextInt(39_000));
      }
      job.abandon();
      job = round == 0 ? start("run", file().toString()) : job;
    }
    run(0);

    assertThat(
            target(
                "SELECT count(), sum(v), sum(id * v) FROM $.t FINAL WHERE NOT __deleted AND id > 0"))
        .containsExactly(
            mysql("select count(*), sum(v), sum(id * v) from t").get(0).replace('\t', '|'));
    assertThat(target("SELECT v FROM $.t WHERE id = -1")).containsExactly("7");
    assertThat(generation("t")).isOne();
  }

  @Test
  void refusesAtTheStartWhatWouldFillWithDefaults() throws Exception {
    sql("create table t (id int primary key, v int not null)", "insert into t values (1, 2)");
    target("CREATE TABLE $.t (id Int32, v Int32) ENGINE = MergeTree ORDER BY id");

    pipeline("transforms: []");
    assertThat(run(1)).contains("[sink-column-nested]", "id, v");
    pipeline("transforms:\n  - name: flat\n    type: Flatten$Value");
    assertThat(run(1)).contains("[sink-column-flattened]", "id, v", "'flat'");
    pipeline("transforms:\n  - name: mine\n    type: com.acme.Scrub");
    assertThat(run(2)).contains("com.acme.Scrub", "pipeline.yaml:");
    pipeline(UNWRAP + "connect: {source: {topic.prefix: p}, sink: {topics: p.typo.t}}");
    assertThat(run(1)).contains("[topic-table-mapping]", "p.typo.t");

    assertThat(targetTables()).containsExactly("t");
    assertThat(target("SELECT count() FROM $.t")).containsExactly("0");
  }

  @Test
  void checksAgainAfterEachChangeOnEitherSide() throws Exception {
    sql("create table t (id int primary key, card char(4))", "insert into t values (1, '4111')");
    target("CREATE TABLE $.t (id Int32, __deleted String) ENGINE = MergeTree ORDER BY id");
    sourceExtra = "propagate-new-columns: true";
    String excluded = "connect:\n  source:\n    column.exclude.list: .*\\.card\n";
    pipeline(UNWRAP + excluded);
    Command job = startJob().await("caught up");

    sql("alter table t add fresh int");
    job.await("[new-column-not-stored]");
    target("ALTER TABLE $.t ADD COLUMN fresh Nullable(Int32), ADD COLUMN typo Int32");
    AtomicInteger id = new AtomicInteger(1);
    eventually()
        .until(
            () -> {
              sql("insert into t values (" + id.incrementAndGet() + ", '4111', 42)");
              return job.output().contains("[sink-column-unknown] Column typo")
                  && !target("SELECT 1 FROM $.t WHERE fresh = 42").isEmpty();
            });

    target("ALTER TABLE $.t MODIFY COLUMN fresh Nullable(Int64), ADD COLUMN card Nullable(String)");
    sql("insert into t values (1000, '4111', 43)");
    assertThat(job.expect(1))
        .contains("[sink-column-not-captured]", "t.card", "column.exclude.list");
    assertThat(target("SELECT count() FROM $.t WHERE id = 1000")).containsExactly("0");

    // As on Connect, a column that is selected later arrives from then on, with no copy.
    pipeline(
        UNWRAP
            + "acknowledge:\n  - {rule: sink-column-unknown, column: typo, reason: filled by hand}");
    assertThat(run(0)).doesNotContain("typo");
    assertThat(target("SELECT DISTINCT card, fresh FROM $.t WHERE id = 1000"))
        .containsExactly("4111|43");
    assertThat(generation("t")).isOne();

    sql("truncate table t", "insert into t values (2000, '', 1)");
    assertThat(run(0)).contains("[connect-gap]", "truncated");
    assertThat(start("resync", file().toString(), "t").expect(0))
        .contains("missed deletes stay missed");
    run(0);
    assertThat(target("SELECT count() FROM $.t WHERE id = 2000")).containsExactly("2");
    assertThat(target("SELECT count() FROM $.t WHERE id = 1")).containsExactly("1");
  }

  @Test
  void fillsEachKindOfColumnAsTheSinkConnectorDoes() throws Exception {
    sql(
        "create table t (id int primary key, n int, day date, at datetime(3), ts timestamp null, price decimal(6,3), u char(36), code char(2))",
        "insert into t values (1, 5, '2024-02-29', '2024-02-29 01:02:03.456', from_unixtime(1700000000), 1.239, '123e4567-e89b-12d3-a456-426614174000', 'de')",
        "insert into t (id) values (2)");
    target(
        """
        CREATE TABLE $.t (after_id Int128, before_id Int32, after_n Nullable(Int16) DEFAULT after_id * 10, after_day Date DEFAULT '2000-01-01',
          after_at Nullable(DateTime64(3, 'UTC')), after_ts Nullable(DateTime('Asia/Tokyo')), after_price Nullable(Decimal(5, 2)),
          after_u Nullable(UUID), after_code LowCardinality(Nullable(FixedString(2))), op Enum8('c' = 1, 'u' = 2, 'd' = 3),
          _key Tuple(id UInt32), whole JSON, label String MATERIALIZED concat('#', toString(after_id)))
        ENGINE = MergeTree ORDER BY after_id""");
    pipeline(
        """
        transforms:
          - {type: Flatten$Value, delimiter: _}
          - {type: KeyToValue, predicate: gone, negate: true}
          - {type: KeyToValue, field: whole, predicate: gone, negate: true}
        predicates:
          - {name: gone, type: RecordIsTombstone}""");
    assertThat(run(0))
        .contains("[column-nullability] Column after_n", "[column-type] Column after_price");
    assertThat(
            target(
                "SELECT * EXCEPT after_ts, toUnixTimestamp(after_ts), label FROM $.t ORDER BY 1"))
        .containsExactly(
            "1|0|5|2024-02-29|2024-02-29 01:02:03.456|1.23|123e4567-e89b-12d3-a456-426614174000|de|c|(1)|{\"id\":1}|1700000000|#1",
            "2|0|20|2000-01-01|\\N|\\N|\\N|\\N|c|(2)|{\"id\":2}|\\N|#2");

    sql("insert into t (id, n) values (3, 70000)");
    assertThat(run(1)).contains("[value-does-not-fit]", "after_n", "70000");
  }

  /** An insert that asks for a DEFAULT is a SELECT, whose values ClickHouse casts to any type. */
  @Test
  void rowsThatWaitAreNotCastToATypeThatWasNarrowedMeanwhile() throws Exception {
    sql("create table t (id int primary key, n int)");
    target("CREATE TABLE $.t (id Int32, n Int32 DEFAULT 7) ENGINE = MergeTree ORDER BY id");
    sql("insert into t values (1, 300)");

    try (InsertSpy proxy =
        new InsertSpy(
            url,
            sql -> {
              // The writer asks this after the rows have been encoded.
              if (sql.startsWith("SELECT name, type FROM system.columns")) {
                target("ALTER TABLE $.t MODIFY COLUMN n Int8 DEFAULT 7");
              }
              return sql;
            })) {
      url = proxy.url();
      pipeline(UNWRAP);
      assertThat(run(1)).contains("[value-does-not-fit]", "300");
    }
    assertThat(target("SELECT count() FROM $.t")).containsExactly("0");
  }

  @Test
  void routesAndFiltersByTableAndByRow() throws Exception {
    sql(
        "create table t (id int primary key, kind varchar(9) not null)",
        "create table noise (id int primary key)",
        "create table own (id int primary key)",
        "insert into t values (1, 'cat'), (2, 'dog')",
        "insert into noise values (1)",
        "insert into own values (9)");
    Stream.of("cats", "dogs")
        .forEach(
            name ->
                target(
                    "CREATE TABLE $."
                        + name
                        + " (id Int32, __deleted String) ENGINE = MergeTree ORDER BY id"));
    pipeline(
        """
        tables: [t, noise, {name: own, mode: replica}]
        transforms:
          - {type: Filter, predicate: noisy}
          - {type: ExtractNewRecordState, route.by.field: kind, delete.handling.mode: rewrite}
          - {type: RegexRouter, regex: "(.*)", replacement: "$1s"}
        predicates:
          - {name: noisy, type: TopicNameMatches, pattern: ".*noise"}""");
    runAndVerify();
    assertThat(
            target("SELECT _table, id FROM merge('" + database + "', 'cats|dogs|own') ORDER BY id"))
        .containsExactly("cats|1", "dogs|2", "own|9");

    sql("insert into t values (3, 'fish')");
    assertThat(run(1)).contains("[topic-table-mapping]", "fishs");
  }
}
