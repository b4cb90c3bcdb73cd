package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Under the hash vindex, 1 to 3 are on shard -80 and 4 is on shard 80-. */
class ReplicaIT extends Scenario {
  ReplicaIT() {
    super(Keyspace.SHARDED);
  }

  @Test
  void everyKindOfChangeIsRightAlsoAfterAReplay() throws Exception {
    sql("create table t (code varchar(9) primary key, tenant int not null, v varchar(9))");
    shardBy("t", "tenant");
    sql(
        "insert into t (code, tenant, v) values ('upd', 1, 'old'), ('del', 1, 'x'), ('a', 1, 'a'),"
            + " ('case', 1, 'c'), ('again', 1, 'first'), ('move', 1, 'm'), ('twin', 1, 'left'),"
            + " ('back', 1, 'b')");
    runAndVerify();
    var before = saveState();

    sql(
        "insert into t (code, tenant, v) values ('twin', 4, 'right'), ('new', 4, null)",
        "update t set v = 'new' where code = 'upd'",
        "delete from t where code = 'del'",
        "update t set code = 'CASE' where code = 'case'",
        "begin",
        "update t set code = 'b' where code = 'a'",
        "update t set code = 'c' where code = 'b'",
        "update t set code = 'away' where code = 'back'",
        "update t set code = 'back' where code = 'away'",
        "delete from t where code = 'again'",
        "insert into t (code, tenant, v) values ('again', 1, 'second')",
        "commit",
        "insert into t (code, tenant, v) values ('move', 4, 'm')",
        "delete from t where code = 'move' and tenant = 1");
    String[] expected = {
      "CASE|1|c",
      "again|1|second",
      "back|1|b",
      "c|1|a",
      "move|4|m",
      "new|4|\\N",
      "twin|1|left",
      "twin|4|right",
      "upd|1|new"
    };
    String rows = "SELECT code, tenant, v FROM $.t FINAL ORDER BY code, tenant";
    String versions = "SELECT DISTINCT code, tenant, _version, _is_deleted FROM $.t ORDER BY ALL";
    target("SYSTEM STOP MERGES $.t");
    runAndVerify();
    assertThat(target(rows)).containsExactly(expected);
    var firstVersions = target(versions);
    long stored = Long.parseLong(target("SELECT count() FROM $.t").get(0));

    before.call();
    assertThat(runAndVerify()).doesNotContain("anew");
    assertThat(Long.parseLong(target("SELECT count() FROM $.t").get(0))).isGreaterThan(stored);
    assertThat(target(versions)).containsAll(firstVersions);
    target("SYSTEM START MERGES $.t");
    target("OPTIMIZE TABLE $.t FINAL");
    assertThat(target(rows)).containsExactly(expected);
  }

  @Test
  void aFreshStartOverItsOwnTablesRemovesDeletedRows() throws Exception {
    sql("create table t (id int primary key, v int)");
    shardBy("t", "id");
    fill("t (id, v)", 10, id -> id + ", 0");
    run(0);
    sql("update t set v = 1");
    run(0);

    sql("delete from t where id > 2", "update t set v = 2 where id = 1");
    forgetState();
    runAndVerify();
    assertThat(target("SELECT id, v FROM $.t FINAL ORDER BY id")).containsExactly("1|2", "2|1");

    sql("delete from t where id = 2");
    target("DROP TABLE $._millrace");
    assertThat(runAndVerify()).contains("t starts anew");
    assertThat(target("SELECT id, v FROM $.t FINAL")).containsExactly("1|2");
  }

  @Test
  void losingTheWholeDatabaseUnderARunningJobCopiesEverythingAgain() throws Exception {
    sql("create table t (id int primary key)");
    shardBy("t", "id");
    fill("t (id)", 4, id -> "" + id);
    run(0);
    forgetState();
    Command job = startJob().await("caught up");
    clickHouse.query("DROP DATABASE " + database + " SYNC");
    job.await("t starts anew");
    eventually()
        .ignoreExceptions()
        .until(() -> target("SELECT count() FROM $.t FINAL").equals(List.of("4")));
    job.stop();
  }

  @Test
  void stateOlderThanTheTargetTakesTheNextGeneration() throws Exception {
    sql("create table t (id int primary key, v int)");
    shardBy("t", "id");
    fill("t (id, v)", 4, id -> id + ", 0");
    run(0);
    start("run", file().toString(), "--until-caught-up", "--state-dir", dir + "/other").expect(0);
    sql("update t set v = 1", "delete from t where id = 4");
    assertThat(runAndVerify()).contains("t starts anew: the saved state is older than its target");
    assertThat(target("SELECT sum(v), max(bitShiftRight(_version, 96)) FROM $.t FINAL"))
        .containsExactly("3|3");
  }

  @Test
  void aRunningJobStopsWhenAnotherTakesItsGeneration() throws Exception {
    sql("create table t (id int primary key)");
    shardBy("t", "id");
    Command first = startJob().await("caught up");
    assertThat(run(1)).contains("Another job is using");
    start("run", file().toString(), "--until-caught-up", "--state-dir", dir + "/other").expect(0);
    assertThat(first.expect(1)).contains("[superseded] Another job of this pipeline");
  }

  @Test
  void tablesOfOthersAreRefusedAndUntouched() throws Exception {
    sql("create table mine (id int primary key)", "create table theirs (id int primary key)");
    shardBy("mine", "id", "theirs", "id");
    sql("insert into theirs (id) values (1)", "insert into mine (id) values (1)");
    pipeline("name: other\ntables: [theirs]");
    run(0);
    target("CREATE TABLE $.mine (id Int32) ORDER BY id AS SELECT 99");
    sql("insert into theirs (id) values (2)");

    pipeline("");
    String refusal = run(1);
    assertThat(refusal)
        .contains("mine already exists and was not made by Millrace")
        .contains(
            "theirs already exists and belongs to table millrace_shop.theirs of pipeline 'other'");
    assertThat(target("SELECT id FROM $.mine")).containsExactly("99");
    assertThat(target("SELECT id FROM $.theirs")).containsExactly("1");

    pipeline(pasteOf(refusal));
    runAndVerify();
  }

  @Test
  void aDroppedTargetIsCopiedAgainWhileTheRestKeepsItsPosition() throws Exception {
    sql("create table a (id int primary key)", "create table b (id int primary key)");
    shardBy("a", "id", "b", "id");
    fill("a (id)", 5, id -> "" + id);
    run(0);
    sql("delete from a where id = 1", "insert into b (id) values (1), (4)");
    target("DROP TABLE $.a");
    assertThat(runAndVerify())
        .contains("a starts anew: its target is gone")
        .doesNotContain("b starts");
    assertThat(target("SELECT count() FROM $.a FINAL")).containsExactly("4");
  }

  @Test
  void sortingAndPartitionColumnsLeaveNoGhostsAndTombstonesNoValues() throws Exception {
    sql(
        "create table t (id int primary key, city varchar(9), day date not null,"
            + " expires datetime not null, secret varchar(20) not null, n int)");
    shardBy("t", "id");
    fill(
        "t (id, city, day, expires, secret, n)",
        6,
        id -> id + ", 'a', '2020-01-01', '2100-01-01', 'card', 5");
    pipeline(
        """
        tables:
          - name: t
            target: stored
            order-by: [CITY]
            partition-by: toYYYYMM(day)
            ttl: expires + INTERVAL 1 DAY
            commit-time-column: changed_at
            final-view: latest
        """);
    run(0);
    target("SYSTEM STOP MERGES $.stored");
    sql(
        "update t set city = null where id = 1",
        "update t set day = '2021-01-01' where id = 2",
        "update t set day = '2020-01-02' where id = 3",
        "delete from t where id = 4",
        "update t set expires = '2001-01-01' where id = 5");
    run(0);
    assertThat(verify(0)).contains("t: no difference in 4 rows");
    assertThat(
            target(
                "SELECT * EXCEPT (_version, changed_at) FROM $.stored WHERE id = 4 AND _is_deleted"))
        .containsExactly("4|a|2020-01-01|2100-01-01 00:00:00||\\N|1");

    sql("update t set day = '2022-01-01' where id = 6");
    forgetState();
    runAndVerify();
    target("SYSTEM START MERGES $.stored");
    target("OPTIMIZE TABLE $.stored FINAL");
    assertThat(
            target(
                "SELECT id, city, day FROM $.latest ORDER BY id"
                    + " SETTINGS do_not_merge_across_partitions_select_final = 1"))
        .containsExactly("1|\\N|2020-01-01", "2|a|2021-01-01", "3|a|2020-01-02", "6|a|2022-01-01");
    assertThat(target("SELECT count() FROM $.latest WHERE abs(now() - changed_at) < 3600"))
        .containsExactly("4");
    assertThat(verify(0)).contains("t: no difference in 4 rows");
  }

  @Test
  void otherKeysServeWhereThereIsNoPrimaryKey() throws Exception {
    sql(
        "create table uniq (tenant int not null, a int, b int not null, unique (a), unique (b))",
        "create table prefix (tenant int not null, url text not null, primary key (url(3)))",
        "create table named (tenant int not null, code int, v int)");
    shardBy("uniq", "tenant", "prefix", "tenant", "named", "tenant");
    sql(
        "insert into uniq (tenant, a, b) values (1, null, 1), (1, null, 2)",
        "insert into prefix (tenant, url) values (1, 'abc/one')",
        "insert into named (tenant, code, v) values (1, null, 0), (1, 7, 0)");
    pipeline("tables:\n  - {name: named, key: [code]}\n  - name: '*'");
    assertThat(run(0)).contains("[key-not-enforced] MySQL may allow two rows of named");
    sql(
        "update uniq set b = b + 10",
        "update prefix set url = 'abc/two'",
        "update named set v = 1");
    runAndVerify();
    assertThat(
            target(
                "SELECT name, sorting_key FROM system.tables WHERE database = '"
                    + database
                    + "' AND name != '_millrace' ORDER BY 1"))
        .containsExactly("named|code, tenant", "prefix|url, tenant", "uniq|b, tenant");
    assertThat(target("SELECT url FROM $.prefix FINAL")).containsExactly("abc/two");

    sql("insert into named (tenant, code, v) values (1, 7, 1)");
    run(0);
    assertThat(verify(1)).contains("code=7, tenant=1: 2 source rows have this key");
  }

  @Test
  void aLogHoldsEveryChangeOnce() throws Exception {
    sql("create table keyed (id int primary key, v int)", "create table clicks (who int not null)");
    shardBy("keyed", "id", "clicks", "who");
    sql("insert into keyed (id, v) values (1, 0)", "insert into clicks (who) values (1), (1), (4)");
    pipeline("tables:\n  - {name: keyed, mode: log}\n  - {name: clicks, mode: log}");
    run(0);
    var before = saveState();
    sql(
        "update keyed set v = 1",
        "delete from keyed",
        "insert into keyed (id, v) values (1, 2)",
        "insert into clicks (who) values (4), (4)",
        "delete from clicks where who = 1");
    run(0);
    before.call();
    run(0);

    assertThat(target("SELECT _op, id, v FROM $.keyed FINAL ORDER BY _shard, _version"))
        .containsExactly("copy|1|0", "update|1|1", "delete|1|1", "insert|1|2");
    assertThat(
            target(
                "SELECT _shard, _op, who, count() FROM $.clicks FINAL GROUP BY ALL ORDER BY ALL"))
        .containsExactly("-80|copy|1|2", "-80|delete|1|2", "80-|copy|4|1", "80-|insert|4|2");
    assertThat(target("SELECT count() FROM $.keyed FINAL WHERE abs(now() - _commit_time) < 3600"))
        .containsExactly("4");
    assertThat(verify(0)).contains("keyed: skipped", "clicks: skipped");

    forgetState();
    assertThat(run(0)).contains("[log-gap] The log of keyed began anew");
  }
}
