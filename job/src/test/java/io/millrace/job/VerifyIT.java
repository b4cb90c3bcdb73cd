package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class VerifyIT extends Scenario {
  VerifyIT() {
    super(Keyspace.UNSHARDED);
  }

  @Test
  void namesEachDifferingKeyAndColumn() throws Exception {
    sql("create table t (id int primary key, s text, f float, n int, at timestamp null)");
    fill("t", 25_000, id -> id + ", repeat('x', 100), 0.1, null, '2020-01-01 05:45:00'");
    assertThat(verify(1)).contains("t: cannot be compared: " + database + ".t does not exist");
    run(0);
    assertThat(verify(0)).contains("t: no difference in 25,000 rows");

    // As many rows are missing as are left over, so counting would not do.
    bypass(
        "set sql_log_bin = 0; update t set s = concat(repeat('x', 99), 'y') where id = 10000;"
            + " update t set f = 0.10000001, n = 0 where id = 10001;"
            + " update t set at = at + interval 1 second where id = 25000;"
            + " delete from t where id = 20001; insert into t (id) values (0)");
    assertThat(verify(1))
        .contains(
            "t: 5 differing keys in 25,000 rows",
            "id=10000: s is 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'... (100 bytes) in the source",
            "id=10001: f is 0.10000000894069672 in the source and 0.10000000149011612 in ClickHouse;"
                + " n is 0 in the source and NULL in ClickHouse",
            "id=25000: at is '2020-01-01 00:00:01' in the source and '2020-01-01 00:00:00'",
            "id=20001: only in ClickHouse",
            "id=0: missing from ClickHouse");

    target("TRUNCATE TABLE $.t");
    assertThat(verify(1)).contains("the rest was not compared", " more");
  }

  @Test
  void pagesThroughEveryKindOfKey() throws Exception {
    // So many columns make the pages short.
    String wide = "";
    for (int column = 0; column < 490; column++) {
      wide += ", w" + column + " tinyint";
    }
    sql(
        "create table t (e enum('z', 'a'), s varchar(5) charset latin1, at timestamp(2), tm time(1),"
            + " f float, d decimal(30, 2), b binary(2), y year, bits bit(9), day date, r double(9, 2)"
            + wide
            + ", primary key (e, s, at, tm, f, d, b, y, bits, day, r))");
    fill(
        "t (e, s, at, tm, f, d, b, y, bits, day, r)",
        2048,
        n -> {
          String[][] choices = {
            {"'z'", "'a'"},
            {"'é'", "'Z'"},
            {"'2020-01-01 01:00:00.25'", "'2020-01-01 03:00:00'"},
            {"'-100:00:00.5'", "'01:00:00'"},
            {"0.1", "16777215"},
            {"-1e25", "0.5"},
            {"x'ff'", "x'0027'"},
            {"0", "2000"},
            {"1", "300"},
            {"'1950-01-01'", "'2200-01-01'"},
            {"1.14", "2"}
          };
          StringBuilder row = new StringBuilder();
          for (int column = 0; column < choices.length; column++) {
            row.append(column == 0 ? "" : ", ").append(choices[column][n >> column & 1]);
          }
          return row.toString();
        });
    run(0);
    assertThat(verify(0)).contains("t: no difference in 2,048 rows");
    bypass(
        "set sql_log_bin = 0; delete from t order by e, s, at, tm, f, d, b, y, bits, day, r limit 1");
    assertThat(verify(1))
        .contains("t: 1 differing key in 2,047 rows", "e='z', s='é', at='2019-12-31 19:15:00.25'");
  }

  @Test
  void besideARunningJobOnlyLastingDifferencesCount() throws Exception {
    sql("create table t (id int primary key, v int not null)");
    fill("t", 50, id -> id + ", 0");
    sinkExtra = "flush-interval: 1h";
    pipeline("job: {checkpoint-interval: 1s}");
    Command job = startJob().await("caught up");
    AtomicBoolean writing = new AtomicBoolean(true);
    sql("update t set v = 1 where id > 10");
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              try (var connection = vitess.connect(keyspace.name());
                  var statement = connection.createStatement()) {
                while (writing.get()) {
                  statement.execute("update t set v = v + 1 where id = 1");
                }
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            });
    try {
      assertThat(verify(0)).contains("t: no difference in 50 rows, 1 unsettled", "id=1: unsettled");
      bypass("set sql_log_bin = 0; update t set v = 7 where id = 2");
      assertThat(verify(1)).contains("t: 1 differing key", "id=2: v is 7 in the source and 0");
    } finally {
      writing.set(false);
    }
    writer.join();
    job.stop();
  }
}
