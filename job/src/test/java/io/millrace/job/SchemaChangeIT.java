package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes under a job that is caught up. Ids 1 to 3 are on shard -80, and 4 is on shard 80-. */
class SchemaChangeIT extends Scenario {
  private static final String JOB = "job: {checkpoint-interval: 200ms, parallelism: 2}\n";

  SchemaChangeIT() {
    super(Keyspace.SHARDED);
  }

  @BeforeEach
  void createTables() throws Exception {
    sql(
        "create table t (id int primary key, a varchar(9) charset latin1, b varchar(9), n smallint unsigned not null,"
            + " d decimal(5, 2), e enum('x', 'y'), at datetime, w int not null default 0)",
        "create table other (id int primary key)");
    shardBy("t", "id", "other", "id", "p", "id", "q", "id");
    fill(
        "t (id, a, b, n, d, e, at)",
        6,
        id -> id + ", 'é" + id + "', 'b" + id + "', 40000, 1.25, 'y', '2020-01-02 03:04:05'");
    sourceExtra = "propagate-new-columns: true";
    sinkExtra = "on-drop-column: apply\nflush-interval: 50ms";
    pipeline(JOB);
  }

  /** Rewrites some rows and leaves others, so that old and new ones must both be right. */
  private void expectEqual(Command job, String change) throws Exception {
    sql("update t set w = w + 1 where id in (1, 4)");
    String result = start("verify", file().toString()).expect(0, change + "\n" + job.output());
    assertThat(result).as(change).doesNotContain("unsettled", "warning [column");
    assertThat(columnsOf("t"))
        .as(change)
        .containsExactlyInAnyOrderElementsOf(
            mysql("show columns from t").stream().map(row -> row.split("\t")[0]).toList());
  }

  @Test
  void theseCostNoRecopy() throws Exception {
    Command job = startJob().await("caught up");
    for (String change :
        List.of(
            "add c1 int first, add c2 varchar(9) not null default 'it''s' after a, algorithm = inplace",
            "add c3 decimal(9, 3) default -1.5, add c4 float default 0.1, add c5 time(1) not null default '10:00:00.5',"
                + " add c6 datetime(2) default '2020-02-03 04:05:06', add c7 bit(3) default b'101',"
                + " add c8 bool default true, add c9 date default '1999-01-01'",
            "add (z1 int not null, z2 text not null, z3 enum('p', 'q') not null, z4 json not null,"
                + " z5 binary(2) not null, z6 set('s') not null, z7 year not null, z8 double not null)",
            "rename column a to a2, change b b2 varchar(20) comment 'longer'",
            "modify n int, modify d decimal(20, 4), modify at datetime(6), modify e enum('new', 'y', 'x')",
            "modify a2 varchar(9) charset utf8mb4 after b2, modify c2 text",
            "add index i (b2), comment 'only words', alter w set default 5, default charset latin1",
            "add late varchar(5) default 'x', drop index i, drop c1, drop column z2, engine = InnoDB")) {
      sql("alter table t " + change);
      expectEqual(job, change);
    }
    sql(
        "update t set n = -70000, d = 1234567890.1234, at = '2021-01-01 00:00:00.000001', e = 'new', a2 = '😀', late = 'é' where id = 4");
    expectEqual(job, "values that only the wider types hold");
    assertThat(job.stop())
        .contains("renamed a to a2", "removed c1")
        .doesNotContain("anew", "retry");
    assertThat(target("SELECT c2, c5, z4, a2 FROM $.t FINAL WHERE id = 2 FORMAT TSVRaw"))
        .containsExactly("it's|36000500000|null|é2");
    assertThat(generation("t")).isEqualTo(1);
  }

  @Test
  void theRestIsRecopied() throws Exception {
    pipeline(JOB + "tables: [{name: t, column-settings: {at: {type: String}}}, other]");
    run(0);
    sql("alter table t modify at datetime(3)");
    runAndVerify();
    assertThat(target("SELECT DISTINCT at FROM $.t FINAL"))
        .containsExactly("2020-01-02 03:04:05.000");
    pipeline(JOB);
    Command job = startJob().await("caught up");
    List<String> changes =
        List.of(
            "alter table t add twice int as (n * 2) stored, add seen timestamp default current_timestamp",
            "alter table t modify twice int as (n * 3) stored",
            "alter table t rename column a to b, rename column b to a",
            "alter table t modify d decimal(4, 1), modify at timestamp null",
            "alter table t drop e, add e int default 3",
            "alter table t modify a char(9) not null, modify b binary(12)",
            "alter table t modify w int unsigned not null",
            "alter table t convert to character set utf8mb4",
            "alter table t drop primary key, add primary key (a, id)",
            "alter table t rename column a to code");
    for (String change : changes) {
      int before = generation("t");
      sql(change);
      expectEqual(job, change);
      assertThat(generation("t")).as(change).isGreaterThan(before);
    }
    bypass("truncate table t");
    expectEqual(job, "truncate");
    assertThat(target("SELECT id FROM $.t FINAL ORDER BY id")).containsExactly("4", "6");
    assertThat(targetTables()).containsExactly("_millrace", "other", "t");
    assertThat(generation("other")).isEqualTo(1);
  }

  @Test
  void shardsMayBeFarApartAndAnOldSavepointReplays() throws Exception {
    sinkExtra = "";
    pipeline(JOB);
    run(0);
    var old = saveState();
    String changes =
        "alter table t add c int default 7, rename column b to z, modify n bigint, drop d";
    bypass(changes + "; update t set c = 1, z = 'lead', n = -1 where id = 1");
    vitess.bypass(keyspace.name(), "80-", "update t set b = 'lag', n = 2, d = 9 where id = 4");
    assertThat(run(0)).doesNotContain("column-dropped");
    assertThat(target("SELECT c, z, n, d FROM $.t FINAL WHERE id IN (1, 2, 4) ORDER BY id"))
        .containsExactly("1|lead|-1|\\N", "7|b2|40000|1.25", "7|lag|2|9");

    old.call();
    run(0);
    vitess.bypass(keyspace.name(), "80-", changes + "; update t set c = 4 where id = 4");
    assertThat(runAndVerify()).contains("[column-dropped] Column t.d");
    assertThat(target("SELECT c, z, d FROM $.t FINAL WHERE id IN (2, 4) ORDER BY id"))
        .containsExactly("7|b2|1.25", "4|lag|\\N");
    assertThat(generation("t")).isEqualTo(1);

    sql("alter table t add d varchar(5) default 'again'");
    assertThat(runAndVerify()).contains("the name d was used again");
    assertThat(target("SELECT DISTINCT d FROM $.t FINAL")).containsExactly("again");
  }

  private void online(String... statements) throws Exception {
    try (Connection connection = vitess.connect(keyspace.name());
        Statement statement = connection.createStatement()) {
      statement.execute("set @@ddl_strategy = 'vitess --allow-concurrent'");
      for (String text : statements) {
        statement.execute(text);
      }
      eventually()
          .pollInterval(Duration.ofMillis(500))
          .until(
              () ->
                  mysql("show vitess_migrations").stream()
                      .allMatch(row -> row.contains("\tcomplete\t")));
    }
  }

  @Test
  void anOnlineDdlIsFollowedInPlaceAndASwapIsRecopied() throws Exception {
    sql(
        "create table p (id int primary key, a int)",
        "insert into p (id, a) values (1, 5)",
        "create table q (id int primary key, f float)",
        "insert into q (id, f) values (1, 16777215)",
        "alter table t add j json, add r double",
        "update t set j = '{\"a\": 1.50, \"b\": 1e3, \"c\": 18446744073709551615}', r = 0.1e0 + 0.2e0");
    Command job = startJob().await("caught up");
    online(
        "alter table t add c int not null default 7 after a, change b z varchar(30), drop d, modify n int,"
            + " modify at datetime(6), modify e enum('new', 'y', 'x'), modify a varchar(9) charset utf8mb4",
        "alter table p rename column a to b",
        "alter table q add c int");
    assertThat(mysql("select b from p")).as("Vitess empties it").containsExactly("null");
    assertThat(mysql("select cast(f as signed) from q")).containsExactly("16777200");
    expectEqual(job, "online");
    assertThat(generation("t")).as(job.output()).isEqualTo(1);

    onEachShard("create table _t_gho like t; alter table _t_gho add g int default 3 first");
    onEachShard(
        "insert into _t_gho (id, n) select id, n from t where id != 2; rename table t to _t_del, _t_gho to t");
    expectEqual(job, "gh-ost");
    assertThat(target("SELECT count(), sum(g) FROM $.t FINAL")).containsExactly("5|15");
    assertThat(job.stop()).doesNotContain("_t_gho", "_t_del");
  }

  @Test
  void changesThatLeaveNoRowsAreRecopied() throws Exception {
    String partitioned =
        " (id int primary key) partition by range (id) (partition p0 values less than (3), partition p1 values less than (9))";
    sql("create table p" + partitioned, "create table q" + partitioned);
    fill("p (id)", 6, id -> "" + id);
    fill("q (id)", 6, id -> "" + id);
    pipeline(JOB + "tables: [t, other, p, {name: q, keep-dropped-partitions: true}]");
    Command job = startJob().await("caught up");

    sql(
        "alter table p add partition (partition p2 values less than (20))",
        "alter table q drop partition p0");
    verify(0);
    assertThat(List.of(generation("p"), generation("q"))).containsOnly(1);
    assertThat(target("SELECT count() FROM $.q FINAL")).containsExactly("6");

    sql("alter table p truncate partition p0");
    verify(0);
    assertThat(target("SELECT min(id) FROM $.p FINAL")).containsExactly("3");

    direct(
        "create table unread"
            + partitioned
            + "; insert into unread values (1), (2); alter table unread exchange partition p0 with table other");
    verify(0);
    assertThat(target("SELECT count() FROM $.other FINAL")).containsExactly("2");

    direct("alter table p exchange partition p0 with table other");
    verify(0);
    assertThat(target("SELECT count() FROM $.other FINAL")).containsExactly("0");

    String name = "vt_" + keyspace.name() + ".t";
    direct("alter table t add index (n); use mysql; truncate table " + name);
    verify(0);
    for (String shard : keyspace.shards()) {
      vitess.direct(
          keyspace.name(),
          shard,
          ("use mysql; alter table " + name + " add hidden int default 1 first").getBytes(UTF_8));
    }
    expectEqual(job, "from another database");
    job.stop();
  }

  @Test
  void dropsFollowTheirPolicy() throws Exception {
    sinkExtra = "on-drop-column: fail\non-drop-table: fail";
    pipeline("");
    run(0);
    sql("alter table t drop b");
    assertThat(run(1)).contains("error [column-dropped] Column t.b");
    pipeline("tables: [{name: t, on-drop-column: apply, final-view: true}, other]");
    runAndVerify();
    assertThat(columnsOf("t_final")).contains("a").doesNotContain("b");

    // The state is older than the table's last copy.
    var old = saveState();
    resync("t");
    run(0);
    old.call();
    sql("drop table t");
    assertThat(run(1)).contains("error [table-dropped] Table t");
    sinkExtra = "";
    pipeline("tables: [{name: t, final-view: true}, other]");
    assertThat(run(0)).contains("warning [table-dropped] Table t");
    assertThat(target("SELECT count() FROM $.t FINAL")).containsExactly("6");
    sinkExtra = "on-drop-table: apply";
    pipeline("tables: [{name: t, final-view: true}, other]");
    run(0);
    assertThat(targetTables()).containsExactly("_millrace", "other");

    sql("create table t (id int primary key, x int)", "insert into t (id, x) values (1, 2)");
    runAndVerify();
    assertThat(target("SELECT * FROM $.t_final")).containsExactly("1|2");
  }

  @Test
  void aLogFollowsInPlaceAndNeverRecopiesByItself() throws Exception {
    pipeline("tables: [{name: t, mode: log}]");
    run(0);
    sql("alter table t add c int, modify d decimal(4, 1)", "update t set c = 5 where id = 1");
    bypass("truncate table t");
    assertThat(run(0))
        .contains("[log-gap] The log of t has no rows for this")
        .doesNotContain("anew");
    assertThat(target("SELECT _op, c, d FROM $.t FINAL WHERE id = 1 ORDER BY _version"))
        .containsExactly("copy|\\N|1.25", "update|5|1.3");

    sql("alter table t convert to character set utf8mb4");
    assertThat(run(1)).contains("The log of t cannot go on", "millrace resync PIPELINE t");
    resync("t");
    run(0);
    assertThat(target("SELECT count() FROM $.t FINAL WHERE id = 4 AND _op = 'copy'"))
        .containsExactly("2");
  }
}
