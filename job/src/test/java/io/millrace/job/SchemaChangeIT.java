package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaChangeIT extends Scenario {
  SchemaChangeIT() {
    super(Keyspace.SHARDED);
  }

  @BeforeEach
  void createTables() throws Exception {
    sql(
        "create table t (id int primary key, a varchar(9), b varchar(9), c varchar(9))",
        "create table other (id int primary key)");
    shardBy("t", "id", "other", "id");
    sql("insert into t (id, a, b, c) values (1, 'a1', 'b1', 'c1'), (4, 'a4', 'b4', 'c4')");
  }

  @Test
  void truncatingOneShardRecopiesTheTable() throws Exception {
    pipeline("job: {checkpoint-interval: 500ms}");
    Command job = startJob().await("caught up");
    bypass("truncate table t");
    sql("insert into t (id, a) values (2, 'after')", "insert into other (id) values (1)");
    eventually()
        .until(() -> target("SELECT id FROM $.t FINAL ORDER BY id"), List.of("2", "4")::equals);
    assertThat(job.stop()).contains("t starts anew").doesNotContain("other starts");
    runAndVerify();
  }

  @Test
  void anExcludedColumnNeverArrivesUnderItsNeighboursName() throws Exception {
    pipeline("tables:\n  - {name: t, columns: [id, a, b]}");
    run(0);
    sql(
        "insert into t (id, a, b, c) values (2, 'a2', 'b2', 'secret')",
        "alter table t add n varchar(9) after a");
    target("SYSTEM STOP MERGES $.t");
    runAndVerify();
    assertThat(target("SELECT DISTINCT b FROM $.t WHERE id = 2")).containsExactly("b2");
  }
}
