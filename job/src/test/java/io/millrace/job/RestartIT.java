package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Valve;
import java.sql.Connection;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class RestartIT extends Scenario {
  private static final String PADDING = "repeat('x', 400)";
  private static final String IS_COPIED = "_version = bitShiftLeft(toUInt128(1), 96) + 1";
  private static final long SEED = Long.getLong("millrace.seed", 1);
  private static final int KILLS = Integer.getInteger("millrace.kills", 8);

  RestartIT() {
    super(Keyspace.SHARDED);
  }

  /** vtgate's answers come in a trickle, so the stops fall inside tables and between them. */
  @Test
  void aCopyResumesAnywhereAndLosesNoDelete() throws Exception {
    int rows = 14_000;
    String rest = "n int not null, pad text, primary key";
    sql(
        "create table a_empty (n int primary key)",
        "create table b_composite (s varchar(9) charset latin1, at timestamp(3), "
            + rest
            + " (s, at, n))",
        "create table c_binary (k varbinary(16), " + rest + " (k))",
        "create table d_empty (n int primary key)",
        "create table e_enum (e enum('z', 'm', 'a'), " + rest + " (e, n))",
        "create table f_keyless (n int not null, pad text)");
    List<String> filled = List.of("b_composite", "c_binary", "e_enum", "f_keyless");
    shardBy(
        "a_empty",
        "n",
        "d_empty",
        "n",
        "b_composite",
        "n",
        "c_binary",
        "n",
        "e_enum",
        "n",
        "f_keyless",
        "n");
    fill(
        "b_composite (s, at, n, pad)",
        rows,
        n ->
            "'%s', from_unixtime(1e9 + %s / 8), %s, %s"
                .formatted("aBéÖz_".charAt(n % 6), n % 50, n, PADDING));
    fill("c_binary (k, n, pad)", rows, n -> "unhex(md5(" + n + ")), " + n + ", " + PADDING);
    fill("e_enum (e, n, pad)", rows / 3, n -> (1 + n % 3) + ", " + n + ", " + PADDING);
    fill("f_keyless (n, pad)", rows / 3, n -> n + ", " + PADDING);

    Set<String> stoppedWithin = new TreeSet<>();
    try (Valve valve = new Valve(endpoint)) {
      endpoint = valve.address();
      sinkExtra = "flush-interval: 20ms";
      pipeline("tables:\n  - {name: f_keyless, mode: log}\n  - '*'");
      for (int stop = 1; stop <= 8; stop++) {
        valve.allow(0);
        Command job = startJob();
        long enough = storedRows() + 4500;
        while (storedRows() < enough && !job.output().contains("caught up") && !job.hasEnded()) {
          valve.allow(100_000);
          Thread.sleep(25);
        }
        assertThat(job.stop()).contains("the state is saved").doesNotContain("anew");
        valve.cut();
        valve.mend();
        for (String table : filled) {
          target("SYSTEM STOP MERGES $." + table);
          long copied =
              Long.parseLong(
                  target("SELECT count() FROM $." + table + " WHERE " + IS_COPIED).get(0));
          if (copied > 0
              && copied < Long.parseLong(mysql("select count(*) from " + table).get(0))) {
            stoppedWithin.add(table);
          }
          sql("delete from " + table + " where n % 100 = " + stop);
        }
      }
      runAndVerify();
    }
    assertThat(stoppedWithin).contains("b_composite", "c_binary");
    for (String resumed : List.of("b_composite", "c_binary")) {
      assertThat(target("SELECT count() - uniqExact(n) FROM $." + resumed + " WHERE " + IS_COPIED))
          .as("rows that were copied twice")
          .containsExactly("0");
    }
    assertThat(target("SELECT count() - uniqExact(n) FROM $.f_keyless FINAL WHERE _op = 'copy'"))
        .containsExactly("0");
    assertThat(
            target(
                "SELECT n FROM $.f_keyless FINAL GROUP BY n HAVING countIf(_op = 'delete') = 0 ORDER BY n"))
        .isEqualTo(mysql("select n from f_keyless order by n"));
  }

  @Test
  void repeatedKillsUnderRandomWritesEndEqual() throws Exception {
    int rows = 40_000;
    sql(
        "create table accounts (id int primary key, v int not null, pad text)",
        "create table items (code varchar(12) primary key, owner int not null, day date not null, f float)",
        "create table z_events (owner int not null, n int not null)");
    shardBy("accounts", "id", "items", "owner", "z_events", "owner");
    fill("accounts (id, v, pad)", rows, n -> n + ", 0, " + PADDING);
    fill(
        "items (code, owner, day, f)",
        rows,
        n -> "'k" + n + "', " + n % 100 + ", '2020-01-01', " + n + " / 7");
    Random random = new Random(SEED);
    AtomicBoolean writing = new AtomicBoolean(true);
    int killedCopying = 0;
    int killedStreaming = 0;
    try (Valve valve = new Valve(endpoint)) {
      String direct = endpoint;
      CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(rows, writing));
      try {
        for (int kill = 0; kill < KILLS; kill++) {
          endpoint = valve.address();
          pipeline(settings(1 + kill % 2));
          valve.allow(kill < 4 ? 2_500_000 + random.nextInt(2_000_000) : Long.MAX_VALUE);
          Command job = spawnJob();
          eventually()
              .until(
                  () -> valve.isHolding() || job.output().contains("caught up") || job.hasEnded());
          Thread.sleep(random.nextInt(1500));
          assertThat(job.hasEnded()).as(job.output()).isFalse();
          job.abandon();
          valve.cut();
          valve.mend();
          killedStreaming += job.output().contains("caught up") ? 1 : 0;
          killedCopying += job.output().contains("caught up") ? 0 : 1;
        }
      } finally {
        writing.set(false);
      }
      writer.join();
      endpoint = direct;
    }
    pipeline(settings(1));
    assertThat(run(0)).contains("resuming");
    assertThat(verify(0))
        .containsPattern(Pattern.compile("items: no difference in \\d\\d,\\d{3} rows"));
    assertThat(killedCopying).isGreaterThanOrEqualTo(3);
    assertThat(killedStreaming).isGreaterThanOrEqualTo(3);
    assertThat(target("SELECT DISTINCT n FROM $.z_events FINAL ORDER BY n"))
        .isEqualTo(mysql("select n from z_events order by n"));
    assertThat(target("SELECT count() - uniqExact(n) FROM $.z_events FINAL WHERE _op = 'insert'"))
        .containsExactly("0");
  }

  private long storedRows() {
    return Long.parseLong(
        target(
                "SELECT sum(rows) FROM system.parts WHERE active AND database = '"
                    + database
                    + "' AND table != '_millrace'")
            .get(0));
  }

  private static String settings(int parallelism) {
    return """
        job: {checkpoint-interval: 700ms, parallelism: %s}
        tables:
          - accounts
          - {name: items, order-by: [day], partition-by: toYear(day)}
          - {name: z_events, mode: log}
        """
        .formatted(parallelism);
  }

  private void write(int rows, AtomicBoolean writing) {
    Random random = new Random(SEED);
    try (Connection connection = vitess.connect(keyspace.name());
        Statement sql = connection.createStatement()) {
      for (int n = rows + 1; writing.get(); n++) {
        int any = 1 + random.nextInt(random.nextBoolean() ? 200 : rows);
        String item = " where code = 'k" + any + "' and owner = " + any % 100;
        String insertItem =
            "insert into items (code, owner, day, f) values ('k%s', %s, '2022-02-02', 0.1)";
        List<String> statements =
            switch (random.nextInt(9)) {
              case 0 ->
                  List.of(
                      "update accounts set v = v + 1 where id between "
                          + any
                          + " and "
                          + (any + 20));
              case 1 -> List.of("delete from accounts where id = " + any);
              case 2 ->
                  List.of("insert ignore into accounts (id, v) values (" + any + ", " + n + ")");
              case 3 -> List.of("update items set day = day + interval 200 day, f = f / 3" + item);
              case 4 -> List.of("update items set code = upper(code)" + item);
              case 5 -> List.of("update items set code = 'n" + n + "'" + item);
              case 6 -> List.of("delete from items" + item, insertItem.formatted(any, any % 100));
              case 7 -> List.of("delete from items" + item, insertItem.formatted(any, n % 100));
              default -> List.of("insert into z_events (owner, n) values (" + any + ", " + n + ")");
            };
        sql.execute("begin");
        try {
          for (String statement : statements) {
            sql.execute(statement);
          }
          sql.execute(n % 25 == 0 ? "rollback" : "commit");
        } catch (SQLIntegrityConstraintViolationException taken) {
          sql.execute("rollback");
        }
        Thread.sleep(10);
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
