package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Valve;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** ClickHouse's faults, and what an operator can have the job do. */
class ControlIT extends Scenario {
  ControlIT() {
    super(Keyspace.UNSHARDED);
  }

  @Override
  void startServers() throws Exception {
    super.startServers();
    clickHouse = bed.ownClickHouse().server();
  }

  private void awaitRow(String table, int id) {
    eventually()
        .ignoreExceptions()
        .until(() -> target("SELECT id FROM $." + table + " FINAL").contains("" + id));
  }

  @Test
  void aKilledServerALostAnswerAndTooManyPartsAreRetried() throws Exception {
    sql(OnOwnServers.TABLE.formatted("t"));
    try (Valve valve = new Valve(url.substring("http://".length()));
        Writes writes = new Writes(vitess, keyspace.name(), List.of("t"))) {
      url = "http://" + valve.address();
      sinkExtra = "flush-interval: 20ms";
      pipeline("job: {checkpoint-interval: 300ms}");
      Command job = startJob().await("caught up");

      bed.ownClickHouse().kill();
      job.await("Cannot reach ClickHouse");
      Thread.sleep(1000L * Integer.getInteger("millrace.outageSeconds", 0));
      bed.ownClickHouse().start();

      sql("insert into t values (-1, 0)");
      awaitRow("t", -1);
      valve.allow(0);
      writes.awaitSome();
      valve.cut();
      valve.mend();

      target("SYSTEM STOP MERGES $.t");
      target("ALTER TABLE $.t MODIFY SETTING parts_to_throw_insert = 2");
      job.await("Too many parts");
      target("ALTER TABLE $.t RESET SETTING parts_to_throw_insert");
      target("SYSTEM START MERGES $.t");
      writes.close();
      job.stop();
      runAndVerify();
    }
    assertThat(generation("t")).isOne();
  }

  @Test
  void aRowThatCannotBeConvertedBecomesADeadLetter() throws Exception {
    sql(
        "create table t (id int primary key, day date, raw blob)",
        "create table own (id int primary key, n bigint, text char(3), card char(4) default '4111')",
        "insert into t values (1, '2024-01-01', null), (2, '2024-01-01', null)");
    target("CREATE DATABASE " + database);
    target(
        "CREATE TABLE $.own (id Int32, n Nullable(Int8), text Nullable(Int8), card Nullable(String)) ENGINE = MergeTree ORDER BY id");
    sinkExtra = "on-invalid-row: dead-letter\ndead-letter-ttl: 2d";
    pipeline(
        "tables: [{name: t, mode: replica}, own]\ntransforms: [{type: ExtractNewRecordState}, {type: MaskField$Value, fields: card}, {type: Cast$Value, spec: 'text:int8'}]");
    run(0);
    Callable<Void> replay = saveState();
    sql(
        "update t set day = '9999-12-31', raw = x'00ff' where id = 2",
        "insert into own (id, n, text) values (1, 300, '1'), (2, 1, 'x'), (3, 1, '1')");
    assertThat(run(0)).contains("[dead-letters] Rows of t", "[dead-letters] Rows of own");
    replay.call();
    run(0);

    assertThat(
            target(
                "SELECT source_table, row, rule, position LIKE 'MySQL56/%', dateDiff('minute', written, expires) BETWEEN 2879 AND 2881 FROM $._millrace_dead_letters FINAL ORDER BY 1, 2"))
        .containsExactly(
            "own|{\"id\":\"1\",\"n\":\"300\",\"text\":\"1\",\"card\":\"\"}|value-does-not-fit|1|1",
            "own|{\"id\":\"2\",\"n\":\"1\",\"text\":\"x\"}|transform-fails|1|1",
            "t|{\"id\":\"2\",\"day\":\"9999-12-31\",\"raw\":\"00ff\"}|invalid-date|1|1");
    assertThat(target("SELECT id FROM $.t FINAL")).containsExactly("1");
    assertThat(target("SELECT DISTINCT id FROM $.own")).containsExactly("3");
    assertThat(start("status", file().toString()).expect(0)).contains("[dead-letters] Rows of t");
    sql("delete from t where id = 2");
    resync("t");
    run(0);
    assertThat(start("status", file().toString()).expect(0)).doesNotContain("Rows of t");
  }

  @Test
  void aTableRestsByCommandOrBecauseItBrokeWhileTheOthersFlow() throws Exception {
    sql(
        "create table a (id int primary key)",
        "create table b (id int primary key, day date)",
        "create table c (id int primary key, n int)",
        "insert into a values (1)");
    pipeline("job: {checkpoint-interval: 300ms, on-table-error: pause}");
    Command job = startJob().await("caught up");

    start("pause", file().toString(), "a").expect(0);
    job.await("[table-paused] Table a is paused");
    sql("insert into b values (1, '9999-12-31')");
    job.await("Table b is paused").await("9999-12-31");
    sql(
        "delete from a",
        "insert into a values (2)",
        "alter table c add m int",
        "insert into c (id) values (1)");
    awaitRow("c", 1);
    assertThat(target("SELECT id FROM $.a FINAL")).containsExactly("1");
    job.stop();

    sql("insert into c (id, n) values (2, 2)", "alter table c add first_one int first");
    assertThat(run(0)).contains("Table a is paused", "Table c is paused", "wrong names");
    JsonNode status =
        new ObjectMapper()
            .readTree(start("status", file().toString(), "--format", "json").expect(0));
    assertThat(status.findValuesAsText("phase")).containsExactly("paused", "paused", "paused");
    assertThat(status.at("/tables/2/lastSchemaChange").asText()).startsWith("20");
    assertThat(start("status", file().toString(), "--format", "offsets").expect(1))
        .as("Connect would go on after the changes that were skipped")
        .contains("[no-position]", "paused");

    sql("delete from b");
    job = startJob().await("caught up");
    start("resume", file().toString(), "--all").expect(0);
    awaitRow("a", 2);
    job.stop();
    assertThat(runAndVerify()).doesNotContain("paused");
  }

  @Test
  void aCopyCanBeHeldToARate() throws Exception {
    sql("create table big (id int primary key, pad char(250))");
    fill("big", 30_000, id -> id + ", '" + "x".repeat(250) + "'");
    sourceExtra = "copy-rate: 1000";
    pipeline("job: {checkpoint-interval: 300ms}");
    long began = System.nanoTime();
    Command job = startJob().await("copying big");
    sql("insert into big values (-1, '')");
    awaitRow("big", -1);

    // An upper bound holds on any machine.
    assertThat(Long.parseLong(target("SELECT count() FROM $.big").get(0)))
        .isLessThan(Math.min(30_000, (System.nanoTime() - began) / 1_000_000));
    job.stop();
    sourceExtra = "";
    pipeline("");
    runAndVerify();
  }

  /**
   * The test bed has no Keeper, so ClickHouse parses each statement as it is, and runs it for one
   * server.
   */
  @Test
  void everyStatementForAClusterNamesItAndParses() throws Exception {
    sql(
        "create table t (id int primary key, a int, b int not null)",
        "insert into t values (1, 2, 3)");
    List<String> statements = new CopyOnWriteArrayList<>();
    try (InsertSpy proxy =
        new InsertSpy(
            url,
            sql -> {
              if (sql.matches("(?s)(CREATE|ALTER|DROP|EXCHANGE).*")) {
                statements.add(sql);
              }
              return sql.replace(" ON CLUSTER '{cluster}'", "")
                  .replace("ReplicatedReplacing", "Replacing");
            })) {
      url = proxy.url();
      sinkExtra = "cluster: '{cluster}'";
      pipeline("tables: [{name: t, final-view: true}]");
      run(0);
      sql(
          "alter table t rename column a to z",
          "alter table t drop primary key, add primary key (b)");
      runAndVerify();
    }
    assertThat(statements)
        .allMatch(
            sql ->
                sql.contains(" ON CLUSTER '{cluster}'")
                    && !clickHouse.query("EXPLAIN AST " + sql).isEmpty());
    assertThat(statements)
        .filteredOn(sql -> sql.startsWith("CREATE TABLE IF NOT EXISTS"))
        .isNotEmpty()
        .allMatch(sql -> sql.contains("ENGINE = ReplicatedReplacingMergeTree("));
    assertThat(statements).map(sql -> sql.split(" ")[0]).contains("ALTER", "EXCHANGE", "DROP");
  }
}
