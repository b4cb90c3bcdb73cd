package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is adopted, and what never is. */
class NewColumnsIT extends Scenario {
  NewColumnsIT() {
    super(Keyspace.UNSHARDED);
  }

  @BeforeEach
  void createTables() throws Exception {
    for (String table : List.of("t", "u", "v")) {
      sql("create table " + table + " (id int primary key, a int, secret varchar(9))");
    }
  }

  private void addColumnBetweenTwoUnreadRows() throws Exception {
    for (String table : List.of("t", "u", "v")) {
      sql(
          "insert into " + table + " values (1, 1, 's')",
          "alter table " + table + " add column c_new int",
          "insert into " + table + " values (2, 2, 's', 424242)");
    }
  }

  @Test
  void adoptionNeedsBothSwitchesOrTheColumnsName() throws Exception {
    sourceExtra = "propagate-new-columns: true";
    pipeline(
        """
        tables:
          - {name: t, columns: [id, a], include-new-columns: true}
          - {name: u, include-new-columns: false}
          - {name: v, columns: [id, a, c_new]}
        """);
    run(0);
    addColumnBetweenTwoUnreadRows();
    assertThat(runAndVerify())
        .contains("t changed on shard 0: added c_new")
        .containsOnlyOnce("[column-not-adopted] Column u.c_new is new")
        .containsOnlyOnce("column-not-adopted")
        .doesNotContain("anew", "retry");
    assertThat(target("SELECT id, c_new FROM $.t FINAL ORDER BY id"))
        .containsExactly("1|\\N", "2|424242");
    assertThat(target("SELECT id, c_new FROM $.v FINAL ORDER BY id"))
        .containsExactly("1|\\N", "2|424242");
    assertThat(columnsOf("t")).containsExactly("id", "a", "c_new");
    assertThat(columnsOf("u")).containsExactly("id", "a", "secret");
    assertThat(target("SELECT count() FROM $.u FINAL")).containsExactly("2");
  }

  @Test
  void whatWasNotAdoptedIsBackfilledOnceAdoptionIsOn() throws Exception {
    pipeline("exclude-tables: [v]");
    run(0);
    addColumnBetweenTwoUnreadRows();
    sql("create table late (id int primary key)", "insert into late values (7)");
    assertThat(runAndVerify()).contains("Column t.c_new is new", "[table-not-adopted] Table late");
    assertThat(columnsOf("t")).doesNotContain("c_new");
    assertThat(run(0)).contains("Column t.c_new is new", "Table late");

    sourceExtra = "propagate-new-columns: true\ninclude-new-tables: true";
    pipeline("tables: [t, {name: u, include-new-columns: false}, v]");
    assertThat(runAndVerify()).doesNotContain("t.c_new", "table-not-adopted");
    assertThat(target("SELECT id, c_new FROM $.t FINAL ORDER BY id"))
        .containsExactly("1|\\N", "2|424242");
    assertThat(target("SELECT id FROM $.late UNION ALL SELECT count()::Int32 FROM $.v"))
        .containsExactlyInAnyOrder("7", "2");
    assertThat(generation("u")).isEqualTo(1);
  }

  @Test
  void aLeftOutColumnStaysOutUnderAnyName() throws Exception {
    sourceExtra =
        "propagate-new-columns: true\ninclude-new-tables: true\non-incompatible-schema: resync";
    pipeline(
        """
        tables:
          - {name: t, exclude-columns: [secret, later]}
          - {name: u, columns: [id, a], include-new-columns: true}
          - {name: v, exclude-columns: [secret]}
        """);
    run(0);
    for (String table : List.of("t", "u")) {
      sql(
          "alter table " + table + " rename column secret to plain",
          "insert into " + table + " values (1, 1, 'hush')");
    }
    sql("alter table t add later varchar(9) default 'hush'");
    // The unread row costs v its backlog, and the rename with it.
    sql("insert into v values (1, 1, 'hush')", "alter table v rename column secret to plain");
    assertThat(runAndVerify())
        .contains("Column v.plain may be a left-out column under another name");
    resync("--all");
    runAndVerify();
    forgetState();
    runAndVerify();
    sql(
        "create table u_next like u",
        "insert into u_next select * from u",
        "rename table u to u_was, u_next to u");
    runAndVerify();
    sql("rename table t to renamed");
    assertThat(runAndVerify()).contains("[table-dropped] Table t");

    for (String table : List.of("t", "u", "u_was", "v", "renamed")) {
      assertThat(target("SELECT * EXCEPT (_version, _is_deleted) FROM $." + table + " FINAL"))
          .containsExactly("1|1");
    }
  }

  @Test
  void aTableThatLeavesTheListIsNoLongerRead() throws Exception {
    pipeline("tables: [t]");
    run(0);
    sql("create table late (id int primary key, secret int)", "insert into late values (1, 5)");
    pipeline("tables: [t, {name: late, exclude-columns: [secret]}]");
    run(0);
    pipeline("tables: [t]");
    sql("insert into late values (2, 5)");
    run(0);
    assertThat(target("SELECT * EXCEPT (_version, _is_deleted) FROM $.late")).containsExactly("1");
  }

  @Test
  void aTableWithoutAKeyPausesWhileTheRestFlow() throws Exception {
    sourceExtra = "include-new-tables: true";
    pipeline("");
    run(0);
    sql(
        "create table fresh (x int not null)",
        "insert into fresh values (1)",
        "alter table t drop primary key",
        "insert into t values (1, 1, null)",
        "insert into u values (1, 1, null)");
    assertThat(run(0))
        .contains("warning [no-key] Table fresh", "warning [no-key] Table t ", "is paused");
    assertThat(verify(1)).contains("t: cannot be compared", "u: no difference in 1 row");

    sql("alter table fresh add primary key (x)", "alter table t add primary key (a)");
    assertThat(runAndVerify()).doesNotContain("error");
    assertThat(
            target(
                "SELECT sorting_key FROM system.tables WHERE database = '"
                    + database
                    + "' AND name = 't'"))
        .containsExactly("a");
    assertThat(run(0)).doesNotContain("no-key");
  }
}
