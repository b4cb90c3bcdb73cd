package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A row is still unread when its table changes. */
class LagIT extends Scenario {
  LagIT() {
    super(Keyspace.SHARDED);
  }

  static String create(String table) {
    return "create table "
        + table
        + " (id int primary key, u int unsigned, e enum('x', 'y'),"
        + " l varchar(9) charset latin1, a varchar(9), b varchar(9), c varchar(9))";
  }

  static String insert(String table, int id) {
    return "insert into "
        + table
        + " (id, u, e, l, a, b, c) values ("
        + id
        + ", 4000000000, 'x', 'é', 'a', 'b', 'c')";
  }

  @Test
  void failStopsWithTheCommandThatRecovers() throws Exception {
    sql(create("t"), create("lenient"), create("other"));
    shardBy("t", "id", "lenient", "id", "other", "id");
    sourceExtra = "propagate-new-columns: true";
    pipeline("tables: [t, other, {name: lenient, on-incompatible-schema: resync}]");
    sql(insert("t", 3));
    run(0);
    for (String table : List.of("lenient", "t")) {
      sql(
          insert(table, 2),
          "delete from " + table + " where id = 3",
          "alter table " + table + " add newcol varchar(64) after a");
    }
    sql(insert("other", 1));
    assertThat(run(1))
        .contains(
            "error [incompatible-schema]",
            "changes to t are older",
            "column newcol is new",
            "'millrace resync PIPELINE t'");
    assertThat(target("SELECT id FROM $.t")).containsExactly("3");

    assertThat(start("resync", file().toString(), "tt").expect(2)).contains("Did you mean 't'?");
    resync("t");
    runAndVerify();
    assertThat(target("SELECT id, newcol, b FROM $.t FINAL")).containsExactly("2|\\N|b");
    assertThat(generation("other")).isEqualTo(1);
  }

  @Test
  void whatIsCertainIsReplayedWithoutARecopy() throws Exception {
    sql(create("t"), create("untouched"));
    shardBy("t", "id", "untouched", "id");
    sourceExtra = "propagate-new-columns: true";
    pipeline("");
    run(0);
    sql(
        insert("t", 1),
        insert("t", 4),
        "alter table t add x int default 5",
        "update t set x = 6 where id = 4",
        "alter table t modify u bigint unsigned, modify b varchar(99), modify e enum('x', 'y', 'z')",
        insert("t", 2),
        "alter table t add y text",
        "update t set y = 'y', e = 'z' where id = 1",
        "alter table untouched add n int first",
        "alter table untouched rename column a to z",
        "alter table untouched drop b",
        "insert into untouched (id, n, z, c) values (1, 2, 'z', 'c'), (4, 2, 'z', 'c')");
    assertThat(runAndVerify()).doesNotContain("anew");
    assertThat(target("SELECT id, x, y FROM $.t FINAL ORDER BY id"))
        .containsExactly("1|5|y", "2|5|\\N", "4|6|\\N");
  }
}
