package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** Which tables, columns and positions are read, and what is refused. */
class SelectionIT extends Scenario {
  SelectionIT() {
    super(Keyspace.SHARDED);
  }

  @Test
  void theVSchemaDecidesWhatIsReadAndFromWhere() throws Exception {
    sql(
        "create table users (id int primary key, email varchar(30), secret int)",
        "create table by_email (email varchar(30) primary key, keyspace_id varbinary(10))",
        "create table countries (code char(2) primary key)",
        "create table ids (id int primary key, next_id bigint, cache bigint) comment 'vitess_sequence'",
        "create table _vt_notes (id int primary key)",
        "create table tmp_x (id int)");
    vitess.applyVSchema(
        keyspace.name(),
        """
        {"sharded": true,
         "vindexes": {"hash": {"type": "hash"}, "xx": {"type": "xxhash"},
           "email": {"type": "lookup_unique", "owner": "users",
             "params": {"table": "millrace_shop.by_email", "from": "email", "to": "keyspace_id"}}},
         "tables": {
           "users": {"column_vindexes": [{"column": "id", "name": "hash"}, {"column": "email", "name": "email"}]},
           "by_email": {"column_vindexes": [{"column": "email", "name": "xx"}]},
           "countries": {"type": "reference"}}}
        """);
    sql("insert into users (id, email, secret) values (1, 'a', 5), (4, 'b', 5)");
    onEachShard("insert into countries values ('DE')");
    pipeline(
        """
        exclude-tables: ["tmp_.*"]
        tables:
          - {name: USERS, exclude-columns: [Secret]}
          - {name: countries, mode: log}
          - "*"
        """);
    run(0);
    onEachShard("insert into countries values ('FR')");
    runAndVerify();
    assertThat(targetTables()).containsExactly("_millrace", "countries", "users");
    assertThat(target("SELECT code, _shard FROM $.countries FINAL ORDER BY 1"))
        .containsExactly("DE|-80", "FR|-80");
    assertThat(target("SELECT * EXCEPT (_version, _is_deleted) FROM $.users FINAL ORDER BY 1"))
        .containsExactly("1|a", "4|b");

    pipeline("tables: [by_email, {name: countries, target: now}]");
    assertThat(runAndVerify()).contains("copied by_email: 2 rows", "copied countries: 2 rows");
  }

  @Test
  void everyRefusalComesAtOnceAndNothingIsWritten() throws Exception {
    sql(
        "create table a (x int not null)",
        "create table b (x int, y int, unique (x))",
        "create table c (id int primary key, tenant int not null, _version int)",
        "create table d (id int primary key, at datetime not null)",
        "create table e (id int primary key) engine = MyISAM",
        "create table _f_old (id int primary key)");
    onEachShard("create view v as select id from d");
    shardBy("a", "x", "b", "x", "c", "tenant", "d", "id");
    pipeline(
        """
        tables:
          - a
          - b
          - {name: c, exclude-columns: [tenant, card]}
          - {name: d, partition-by: "toYYYYMM(att)"}
          - {name: e, ttl: "1) SETTINGS x = (1"}
          - v
          - _f_old
          - dd
        """);
    assertThat(run(1))
        .contains(
            "error [no-key] Table a ",
            "error [no-key] Table b ",
            "[key-column-excluded] Table c is selected without tenant",
            "Table c has no column 'card', which exclude-columns names",
            "two columns named _version",
            "[bad-expression] The order-by, partition-by or ttl of d does not work",
            "error [not-innodb] Table e uses MyISAM",
            "error [view] v is a view",
            "error [not-streamed]",
            "has no table 'dd'. Did you mean 'd'?");
    assertThat(target("EXISTS DATABASE " + database)).containsExactly("0");
  }

  @Test
  void initAndRunOfferYamlThatWorksWhenPasted() throws Exception {
    sql(
        "create table clicks (x int not null)",
        "create table `no` (id int primary key) engine = MyISAM");
    for (String shard : keyspace.shards()) {
      vitess.bypass(
          keyspace.name(),
          shard,
          "set sql_mode = ''; create table `it's: #1` (id int primary key,"
              + " at datetime not null default '0000-00-00 00:00:00')");
    }
    onEachShard("create view v as select x from clicks");
    shardBy("clicks", "x", "it's: #1", "id");

    String refusal = run(1);
    assertThat(refusal)
        .contains("error [no-key] Table clicks", "warning [zero-date-default] Table it's: #1")
        .contains("warning [view] v is a view", "warning [not-innodb] Table no uses MyISAM");
    pipeline(pasteOf(refusal));
    assertThat(runAndVerify()).doesNotContain("zero-date-default");
    assertThat(targetTables()).containsExactly("_millrace", "clicks", "it\\'s: #1");

    Files.delete(file());
    String[] init = {
      "init",
      file().toString(),
      "--endpoint",
      endpoint,
      "--keyspace",
      keyspace.name(),
      "--url",
      url,
      "--database",
      database
    };
    assertThat(start(init).expect(1))
        .contains("[no-key] Table clicks", "[zero-date-default]", "mode: log");
    assertThat(start(init).expect(2)).contains("exists, and is not overwritten");
    String written = Files.readString(file());
    assertThat(written).contains("tablet-type: primary", "# columns: [id, at]", "# warning [view]");
    Files.writeString(
        file(),
        written
            .replaceAll("(?m)^    # (mode:|column-settings:|  at:)", "    $1")
            .replace("username: default", "username: " + clickHouse.username())
            .replace(
                "# password: ${env:CLICKHOUSE_PASSWORD}",
                "password: \"" + clickHouse.password() + "\""));
    assertThat(runAndVerify()).contains("resuming").doesNotContain("anew");
  }

  @Test
  void aCascadingForeignKeyIsAStandingWarning() throws Exception {
    sql(
        "create table parent (id int primary key)",
        "create table child (id int primary key, p int, constraint child_p foreign key (p)"
            + " references parent (id) on delete cascade)",
        "create table note (id int primary key, p int, constraint note_p foreign key (p)"
            + " references parent (id) on update set null)",
        "create table safe (id int primary key, p int, foreign key (p) references parent (id))");
    shardBy("parent", "id", "child", "p", "note", "id", "safe", "id");
    sql("insert into parent (id) values (1)", "insert into child (id, p) values (7, 1)");
    run(0);
    sql("delete from parent");
    assertThat(run(0))
        .contains("child_p of child (ON DELETE CASCADE)", "note_p of note (ON UPDATE SET NULL)")
        .contains("foreignKeyMode")
        .doesNotContain("of safe");
    assertThat(verify(1)).contains("id=7, p=1: only in ClickHouse");
  }

  @Test
  void startingAtCurrentIsAStandingFindingUntilTheTableIsCopied() throws Exception {
    sql("create table t (id int primary key)");
    shardBy("t", "id");
    sql("insert into t (id) values (1)");
    sourceExtra = "start: current";
    pipeline("");
    run(0);
    sql("insert into t (id) values (2), (4)");
    assertThat(run(0)).contains("warning [replica-not-copied] Table t");
    assertThat(target("SELECT id FROM $.t FINAL ORDER BY id")).containsExactly("2", "4");

    sourceExtra = "";
    pipeline("");
    assertThat(runAndVerify()).doesNotContain("replica-not-copied");
  }

  @Test
  void startsAtAGivenVgtid() throws Exception {
    sql("create table t (id int primary key)");
    shardBy("t", "id");
    sql("insert into t (id) values (1)");
    StringJoiner vgtid = new StringJoiner(",", "[", "]");
    for (String shard : keyspace.shards()) {
      try (Connection direct = vitess.connect(keyspace.name() + ":" + shard)) {
        vgtid.add(
            "{\"keyspace\":\"%s\",\"shard\":\"%s\",\"gtid\":\"MySQL56/%s\",\"table_p_ks\":[]}"
                .formatted(
                    keyspace.name(), shard, rows(direct, "select @@global.gtid_executed").get(0)));
      }
    }
    sql("insert into t (id) values (2), (4)");

    sourceExtra = "start: {'-80': '3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5'}";
    pipeline("");
    assertThat(run(1))
        .contains("names the shards [-80], and keyspace millrace_shop has [-80, 80-]");

    sourceExtra = "start: '" + vgtid + "'";
    pipeline("");
    assertThat(run(0)).contains("replica-not-copied");
    assertThat(target("SELECT id FROM $.t FINAL ORDER BY id")).containsExactly("2", "4");
  }
}
