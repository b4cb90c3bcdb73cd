package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.GtidSet;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Valve;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * DDL, writes, pauses and crashes at random, on two shards that apply each DDL at their own time.
 * One of them tracks schema versions.
 */
class RandomSchemaIT extends Scenario {
  private static final int STEPS = 60;

  /** A process takes long to start, so other seeds crash by losing both servers at once. */
  private static final int KILL_EVERY_SEED = 10;

  /** A long run says at once what went wrong, and not only at its end. */
  @RegisterExtension
  final TestExecutionExceptionHandler report =
      (context, failure) -> {
        System.out.println("failed: " + context.getDisplayName());
        failure.printStackTrace(System.out);
        throw failure;
      };

  private Valve toVitess;
  private Valve toClickHouse;
  private Command job;
  private boolean asProcess;
  private boolean gentle;

  RandomSchemaIT() {
    super(Keyspace.HALF_TRACKED);
  }

  static LongStream seeds() {
    String listed = System.getProperty("millrace.seeds");
    if (listed != null) {
      return Stream.of(listed.split(",")).mapToLong(Long::parseLong);
    }
    return LongStream.rangeClosed(
        Long.getLong("millrace.seed", 0), Long.getLong("millrace.lastSeed", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void endsEqualToMySql(long seed) throws Exception {
    Random random = new Random(seed * 7919);
    asProcess = seed % KILL_EVERY_SEED == 0;
    // Under lag most changes end in a recopy, which would hide a wrong change in place.
    gentle = seed % 2 == 1;
    RandomTable table = new RandomTable(random, gentle);
    sql(table.create());
    shardBy("t", "id");
    try (Valve vitessValve = new Valve(endpoint);
        Valve clickHouseValve = new Valve(url.substring("http://".length()));
        Connection left = vitess.connect(keyspace.name() + ":-80");
        Connection right = vitess.connect(keyspace.name() + ":80-")) {
      toVitess = vitessValve;
      toClickHouse = clickHouseValve;
      endpoint = toVitess.address();
      url = "http://" + toClickHouse.address();
      sourceExtra = "propagate-new-columns: true\non-incompatible-schema: resync";
      sinkExtra =
          "flush-interval: 20ms\non-drop-column: " + (random.nextBoolean() ? "keep" : "apply");
      List<RandomTable.Shard> shards =
          List.of(table.on("-80", left, 0), table.on("80-", right, 1000));
      for (RandomTable.Shard shard : shards) {
        shard.write(8);
      }
      begin(random);
      job.await("caught up");
      for (int step = 0; step < STEPS; step++) {
        RandomTable.Shard shard = shards.get(random.nextInt(2));
        int choice = random.nextInt(30);
        if (choice < 14) {
          shard.write(2);
        } else if (choice < 24) {
          alter(shard, random);
        } else if (choice < 26) {
          catchUp(shards, table, random);
        } else if (choice < 28) {
          toVitess.allow(toVitess.isHolding() ? Long.MAX_VALUE : 0);
        } else if (choice == 28 || job == null) {
          toggle(random);
        }
        Thread.sleep(random.nextInt(3) == 0 ? 200 : 5);
      }
      catchUp(shards, table, random);
      toVitess.allow(Long.MAX_VALUE);
      if (job != null && random.nextBoolean()) {
        toggle(random);
      } else if (job != null) {
        job.await("state in").stop();
      }
      pipeline("");
      run(0);
      String story = "seed " + seed + " after " + table.history();
      assertThat(start("verify", file().toString()).expect(0, story))
          .as(story)
          .doesNotContain("not-adopted")
          .contains("t: no difference");
      assertThat(columnsOf("t"))
          .as(story)
          .containsAll(
              mysql("show columns from t").stream().map(row -> row.split("\t")[0]).toList());
      System.out.println(
          "seed "
              + seed
              + ": "
              + table.history().size()
              + " statements, "
              + generation("t")
              + " generations");
    }
  }

  private void alter(RandomTable.Shard shard, Random random) throws Exception {
    if (gentle && shard.hasWrittenSinceDdl()) {
      toVitess.allow(Long.MAX_VALUE);
      if (job == null) {
        begin(random);
      }
      String position = shard.position();
      eventually()
          .pollInterval(Duration.ofMillis(30))
          .until(() -> job.hasEnded() || hasPassed(shard.name(), position));
    }
    shard.alter();
  }

  private boolean hasPassed(String shard, String position) {
    return target(
            "SELECT JSONExtractString(value, 'shards', '"
                + shard
                + "', 'position') FROM $._millrace FINAL WHERE kind = 'progress'")
        .stream()
        .anyMatch(reached -> GtidSet.parse(reached).contains(GtidSet.parse(position)));
  }

  private void catchUp(List<RandomTable.Shard> shards, RandomTable table, Random random)
      throws Exception {
    for (RandomTable.Shard shard : shards) {
      while (shard.applied() < table.history().size()) {
        alter(shard, random);
      }
    }
  }

  private void begin(Random random) throws Exception {
    toVitess.allow(Long.MAX_VALUE);
    pipeline(
        "job: {checkpoint-interval: 150ms, retry-timeout: 600ms, parallelism: "
            + (1 + random.nextInt(2))
            + "}");
    job = asProcess ? spawnJob() : startJob();
    job.await("state in");
    eventually().until(() -> job.hasEnded() || !asProcess || job.output().lines().count() > 1);
  }

  /** Crashes the job, or starts it again. */
  private void toggle(Random random) throws Exception {
    if (job == null) {
      begin(random);
      return;
    }
    assertThat(job.hasEnded()).as(job.output()).isFalse();
    if (asProcess) {
      job.abandon();
    }
    toClickHouse.cut();
    toVitess.cut();
    if (!asProcess) {
      assertThat(job.expect(1)).contains("Gave up after");
    }
    toClickHouse.mend();
    toVitess.mend();
    job = null;
  }
}
