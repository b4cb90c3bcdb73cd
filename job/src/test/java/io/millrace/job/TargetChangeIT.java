package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Valve;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the user has added to a target, and what its readers see meanwhile. */
class TargetChangeIT extends Scenario {
  TargetChangeIT() {
    super(Keyspace.UNSHARDED);
  }

  @BeforeEach
  void createTable() throws Exception {
    sql(
        "create table t (id int primary key, a int not null, b varchar(9), n bigint not null, day date not null, pad text)");
    fill("t", 3, id -> id + ", " + id + ", 'b', 1, '2020-01-01', null");
    sourceExtra = "propagate-new-columns: true";
    pipeline("");
  }

  @Test
  void theUsersOwnDefinitionsSurviveEveryKindOfChange() throws Exception {
    run(0);
    target(
        "ALTER TABLE $.t MODIFY COLUMN a CODEC(ZSTD(7)), COMMENT COLUMN b 'mine', ADD INDEX by_b b TYPE bloom_filter,"
            + " ADD COLUMN twice Int64 MATERIALIZED id * 2");
    target("ALTER TABLE $.t MODIFY TTL day + INTERVAL 70 YEAR");
    target("ALTER TABLE $.t MODIFY SETTING merge_with_ttl_timeout = 77");
    for (String change :
        List.of(
            "change a z bigint not null",
            "modify n tinyint not null, drop primary key, add primary key (z, id)")) {
      sql("alter table t " + change);
      runAndVerify();
    }
    resync("t");
    pipeline("tables: [{name: t, partition-by: toYear(day), commit-time-column: true}]");
    runAndVerify();
    assertThat(String.join(" ", target("SHOW CREATE TABLE $.t FORMAT TSVRaw")))
        .contains(
            "`z` Int64 CODEC(ZSTD(7))",
            "COMMENT 'mine'",
            "INDEX by_b",
            "MATERIALIZED id * 2",
            "`n` Int8")
        .contains(
            "TTL day + toIntervalYear(70)",
            "merge_with_ttl_timeout = 77",
            "ORDER BY (z, id)",
            "toYear(day)",
            "`_commit_time`");
    assertThat(target("SELECT sum(twice) FROM $.t FINAL")).containsExactly("12");
    assertThat(targetTables()).containsExactly("_millrace", "t");
  }

  @Test
  void projectionsAndViewsStopTheJobBeforeAnythingIsAltered() throws Exception {
    run(0);
    target("ALTER TABLE $.t MODIFY SETTING deduplicate_merge_projection_mode = 'rebuild'");
    target("ALTER TABLE $.t ADD PROJECTION by_a (SELECT a, count() GROUP BY a)");
    target("CREATE TABLE $.sums (a Int32) ORDER BY a");
    target("CREATE MATERIALIZED VIEW $.feed TO $.sums AS SELECT a FROM $.t");
    sql("alter table t add harmless int, rename column b to b2");
    runAndVerify();

    sql("alter table t add more int, change a z bigint not null");
    String stopped = run(1);
    assertThat(stopped)
        .contains(
            "[dependent-objects]",
            "Nothing has been altered",
            "ADD PROJECTION `by_a` (SELECT a, count()");
    assertThat(columnsOf("t")).contains("a").doesNotContain("more");
    stopped
        .lines()
        .takeWhile(line -> !line.startsWith("Once it"))
        .filter(line -> line.endsWith(";"))
        .forEach(clickHouse::query);
    assertThat(runAndVerify()).doesNotContain("anew");

    target("ALTER TABLE $.t ADD COLUMN mine String DEFAULT concat(b2, '!')");
    sinkExtra = "on-drop-column: apply";
    pipeline("");
    sql("alter table t add last int, drop b2");
    assertThat(run(1)).contains("Nothing has been altered", "DROP COLUMN `b2`");
    assertThat(columnsOf("t")).doesNotContain("last");
  }

  @Test
  void readersKeepTheOldRowsThroughAResyncThatIsInterrupted() throws Exception {
    int rows = 20_000;
    fill("t", rows - 3, id -> (id + 3) + ", 0, 'b', 1, '2020-01-01', repeat('x', 400)");
    run(0);
    for (boolean rebuilt : List.of(false, true)) {
      direct(
          "set sql_log_bin = 0; delete from t order by id desc limit 10; update t set n = n + 1");
      if (rebuilt) {
        sql("alter table t modify n int not null");
      } else {
        resync("t");
      }
      long before = Long.parseLong(target("SELECT count() FROM $.t FINAL").get(0));
      int generation = generation("t") + 1;
      try (Valve valve = new Valve(vitess.grpc())) {
        endpoint = valve.address();
        pipeline("job: {checkpoint-interval: 200ms, retry-timeout: 1s}");
        valve.allow(0);
        Command job = startJob();
        while (!job.output().contains("copying t") && !job.hasEnded()) {
          valve.allow(valve.passed() < 6_000_000 ? 100_000 : 2_000);
          Thread.sleep(30);
        }
        valve.cut();
        job.expect(1);
      }
      assertThat(target("SELECT count() FROM $.t FINAL")).containsExactly("" + before);
      endpoint = vitess.grpc();
      pipeline("");
      runAndVerify();
      assertThat(target("SELECT count() FROM $.t FINAL")).containsExactly("" + (before - 10));
      assertThat(generation("t")).isEqualTo(generation);
    }
  }
}
