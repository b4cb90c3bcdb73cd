package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Valve;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultsIT extends Scenario {
  FaultsIT() {
    super(Keyspace.UNSHARDED);
  }

  @BeforeEach
  void createTable() throws Exception {
    sql(
        "create table t (id int primary key, n int not null, body longtext, doc json)",
        "insert into t values (1, 1, 'kept', json_object('a', 1, 'b', repeat('x', 200)))");
  }

  @Test
  void partialRowImagesAreRefusedByName() throws Exception {
    for (String write :
        List.of(
            "set binlog_row_image = 'MINIMAL'; update t set n = 2",
            "set binlog_row_image = 'NOBLOB'; update t set n = 3",
            "set binlog_row_value_options = 'PARTIAL_JSON'; update t set doc = json_set(doc, '$.a', 2)",
            "set binlog_row_image = 'MINIMAL'; delete from t")) {
      forgetState();
      runAndVerify();
      bypass(write);
      assertThat(run(1)).contains("[partial-row-image]", "a change to t", "binlog_row_image=FULL");
      assertThat(target("SELECT body FROM $.t FINAL")).containsExactly("kept");
    }
  }

  @Test
  void aServerThatLogsPartialImagesIsRefusedAtTheStart() throws Exception {
    bypass("set global binlog_row_image = 'NOBLOB'");
    try {
      assertThat(run(1)).contains("Shard 0 runs with binlog_row_image=NOBLOB");
    } finally {
      bypass("set global binlog_row_image = 'FULL'");
    }
  }

  @Test
  void aStatementFormatWriteFollowsThePolicy() throws Exception {
    run(0);
    bypass("set binlog_format = 'STATEMENT'; update t set n = 5");
    assertThat(run(1)).contains("[statement-format]", "millrace resync PIPELINE t'");
    resync("t");
    runAndVerify();

    sourceExtra = "on-incompatible-schema: resync";
    pipeline("");
    bypass("set binlog_format = 'STATEMENT'; update t set n = 6");
    assertThat(runAndVerify()).contains("t starts anew");
  }

  @Test
  void anXaTransactionFollowsThePolicy() throws Exception {
    run(0);
    String xa = "xa start 'x'; update t set n = n + 1; xa end 'x'; xa prepare 'x'; xa commit 'x'";
    direct(xa);
    assertThat(run(1)).contains("[unreadable-binlog]", "XA transaction", "millrace resync");
    resync("--all");
    runAndVerify();

    sourceExtra = "on-incompatible-schema: resync";
    pipeline("");
    direct(xa);
    runAndVerify();
    assertThat(target("SELECT n FROM $.t FINAL")).containsExactly("3");
  }

  @Test
  void statementsThatConcernNoTableStopNothingAndAreNotLogged() throws Exception {
    run(0);
    direct(
        "create user secretive identified by 'hunter2'; grant select on *.* to secretive;"
            + " drop user secretive; create trigger tr before insert on t for each row set new.n = 9;"
            + " set names latin1; alter table t comment 'caf\u00e9'; insert into t (id, n) values (2, 0)");
    String output =
        runAndVerify() + Files.readString(dir.resolve(".millrace/millrace_single/millrace.log"));
    assertThat(output).doesNotContain("secretive", "anew");
    assertThat(target("SELECT n FROM $.t FINAL WHERE id = 2")).containsExactly("9");
  }

  @Test
  void commitsWithoutAVgtidDoNotHangTheCatchUp() throws Exception {
    sql("create table scratch (id int) engine = MyISAM");
    run(0);
    sql("update t set n = 2", "insert into scratch values (1)", "insert into scratch values (2)");
    runAndVerify();
    sql("update t set n = 3", "create table made as select * from t");
    runAndVerify();
    assertThat(target("SELECT n FROM $.t FINAL")).containsExactly("3");
  }

  @Test
  void purgedBinlogsFollowThePolicy() throws Exception {
    run(0);
    sql("update t set n = 2");
    eventually()
        .until(
            () -> {
              bypass("flush binary logs; purge binary logs before now() + interval 1 day");
              return mysql("select gtid_subset(@@global.gtid_executed, @@global.gtid_purged)")
                  .equals(List.of("1"));
            });
    assertThat(run(1)).contains("[binlog-purged] Shard 0 has purged its binlog", "millrace resync");
    sourceExtra = "on-incompatible-schema: resync";
    pipeline("");
    assertThat(runAndVerify()).contains("t starts anew");
  }

  @Test
  void aPositionOfAnotherDatabaseStopsTheJob() throws Exception {
    String foreign = "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5";
    sourceExtra = "start: {0: '" + foreign + "'}";
    pipeline("");
    assertThat(run(1)).contains("[position-diverged]");

    // With the shard's own history in it, the position looks as it does after an emergency
    // reparent.
    forgetState();
    String own = mysql("select @@global.gtid_executed").get(0);
    sourceExtra = "start: {0: '" + own + "," + foreign + "'}";
    pipeline("");
    assertThat(run(1)).contains("[transactions-lost]");
  }

  @Test
  void outagesAreRetriedVisiblyAndLoseNothing() throws Exception {
    try (Valve toVitess = new Valve(endpoint);
        Valve toClickHouse = new Valve(url.substring("http://".length()))) {
      endpoint = toVitess.address();
      url = "http://" + toClickHouse.address();
      tabletType = "replica";
      pipeline("");
      Command job = startJob().await("caught up");

      toVitess.cut();
      sql("update t set n = 2");
      job.await("retry 3 in 1.0 s: ");
      toVitess.mend();
      eventually().until(() -> target("SELECT n FROM $.t FINAL"), List.of("2")::equals);

      toClickHouse.cut();
      sql("update t set n = 3");
      job.await("retry 3 in 1.0 s: Cannot reach ClickHouse");
      toClickHouse.mend();
      eventually().until(() -> target("SELECT n FROM $.t FINAL"), List.of("3")::equals);
      assertThat(job.await(", retries ").stop()).contains("the state is saved");
    }
  }

  @Test
  void anOutageThatLastsStopsTheJob() throws Exception {
    try (Valve toVitess = new Valve(endpoint)) {
      endpoint = toVitess.address();
      pipeline("job:\n  retry-timeout: 1s");
      Command job = startJob().await("caught up");
      toVitess.cut();
      assertThat(job.expect(1)).contains("error [vitess-unavailable]", "Gave up after");
    }
  }

  @Test
  void aTargetAlteredByHandStopsTheJobInsteadOfTakingWrongValues() throws Exception {
    Command job = startJob().await("caught up");
    target("ALTER TABLE $.t MODIFY COLUMN n Int8");
    sql("update t set n = 1000");
    assertThat(job.expect(1)).contains("[target-differs] Cannot write to " + database + ".t");
    assertThat(run(1)).contains("column n is Int8 instead of Int32", "millrace resync");
    resync("t");
    runAndVerify();
  }

  @Test
  void mistakesInAddressesGiveOneLine() throws Exception {
    String good = Files.readString(file());
    String closed = "127.0.0.1:" + bed.sandbox().freePort();
    String[][] mistakes = {
      {endpoint, closed, "Cannot reach vtgate at " + closed},
      {endpoint, vitess.mysql(), "source.endpoint is its gRPC port"},
      {endpoint, vitess.vtctld(), "is not vtgate's gRPC service"},
      {url, "http://" + closed, "Cannot reach ClickHouse at http://" + closed},
      {keyspace.name(), "millrace_singel", "Did you mean 'millrace_single'?"},
      {"password: \"", "password: \"hunter2", "rejected the user name or the password"},
      {
        keyspace.name() + "\n  tablet-type: primary",
        Keyspace.SHARDED.name(),
        "has no replica tablet"
      }
    };
    for (String[] mistake : mistakes) {
      Files.writeString(file(), good.replace(mistake[0], mistake[1]));
      assertThat(run(1)).contains(mistake[2]).doesNotContain("hunter2").hasLineCount(1);
    }
  }

  @Test
  void aTransactionLargerThanTheHeapAndATwelveMebibyteRowPass() throws Exception {
    List<String> smallHeap = List.of("-Xmx192m");
    String[] run = {"run", file().toString(), "--until-caught-up"};
    sql("insert into t values (2, 0, repeat('é', 6 << 20), null)");
    spawn(smallHeap, run).expect(0);
    sql("insert into t values (3, 0, repeat('x', 12 << 20), null)");
    bypass(
        "insert into t with recursive n (i) as (select 0 union all select i + 1 from n where i < 299)"
            + " select 10 + a.i * 100 + b.i, 0, repeat(md5(a.i + b.i), 320), null"
            + " from n a, n b where b.i < 100");
    spawn(smallHeap, run).expect(0);
    assertThat(target("SELECT count(), sum(length(body)) FROM $.t FINAL"))
        .containsExactly("30003|" + (4 + (24 << 20) + 30_000L * 10_240));
    spawn(smallHeap, "verify", file().toString()).expect(0);
  }

  @Test
  void aStuckSinkStopsTheReadingFromVtgate() throws Exception {
    try (Valve toVitess = new Valve(endpoint);
        Valve toClickHouse = new Valve(url.substring("http://".length()))) {
      endpoint = toVitess.address();
      url = "http://" + toClickHouse.address();
      pipeline("");
      Command job = startJob().await("caught up");
      toClickHouse.allow(0);
      bypass(
          "insert into t with recursive n (i) as (select 10 union all select i + 1 from n where i < 809)"
              + " select i, 0, repeat('x', 200000), null from n");
      long[] seen = {0};
      eventually()
          .pollInterval(Duration.ofSeconds(3))
          .until(() -> seen[0] == (seen[0] = toVitess.passed()) && seen[0] > 1_000_000);
      assertThat(toVitess.passed()).as("bytes read of 160 MB").isLessThan(80_000_000);

      toClickHouse.allow(Long.MAX_VALUE);
      eventually().until(() -> target("SELECT count() FROM $.t FINAL"), List.of("801")::equals);
      job.stop();
    }
  }
}
