package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Valve;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.util.function.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Faults of every kind, with DDL and writes between them. Every value is compared after each few.
 */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class ChaosIT extends OnOwnServers {
  private static final int FAULTS = Integer.getInteger("millrace.faults", 8);
  private static final int FAULTS_PER_COMPARISON = 20;

  /** Each with how often it comes, of 100. The slow ones are rare. */
  private enum Fault {
    CRASH(5),
    UPGRADE(8),
    CUT_VTGATE(12),
    LOSE_ANSWER(12),
    KILL_CLICKHOUSE(7),
    TOO_MANY_PARTS(7),
    DROP_TARGET(6),
    PAUSE(8),
    RESYNC(8),
    PURGE(5),
    RESTART_VTGATE(5),
    PLANNED_REPARENT(10),
    EMERGENCY_REPARENT(2),
    LOSSY_REPARENT(2),
    RESHARD(3);

    private final int weight;

    Fault(int weight) {
      this.weight = weight;
    }
  }

  private final Random random = new Random(Long.getLong("millrace.seed", 0) * 7919 + 1);
  private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
  private final List<String> columns = new ArrayList<>();
  private Valve toVitess;
  private Valve toClickHouse;
  private Writes writes;
  private Command job;
  private int statements;

  @Test
  void endsWithNoDifferingValue() throws Exception {
    createTables("t", "u");
    long written = 0;
    try (Valve vitessValve = new Valve(endpoint);
        Valve clickHouseValve = new Valve(url.substring("http://".length()))) {
      toVitess = vitessValve;
      toClickHouse = clickHouseValve;
      endpoint = toVitess.address();
      url = "http://" + toClickHouse.address();
      sourceExtra = "propagate-new-columns: true\non-incompatible-schema: resync";
      sinkExtra += "\non-drop-column: apply";
      begin(false).await("caught up");
      for (int done = 0; done < FAULTS; ) {
        try (Writes running = startWrites("t", "u")) {
          writes = running;
          do {
            Fault fault = next();
            System.out.println("fault " + ++done + ": " + fault);
            alter();
            inflict(fault);
            counts.merge(fault, 1, Integer::sum);
            awaitFlow(job, "u");
          } while (done % FAULTS_PER_COMPARISON != 0 && done < FAULTS);
          written += writes.count();
        }
        assertThat(start("verify", file().toString()).expect(0, job.output()))
            .contains("no difference in 2 tables")
            .doesNotContain("unsettled");
      }
      job.stop();
    }
    System.out.println(
        "survived " + counts + ", " + statements + " DDL statements and " + written + " writes");
  }

  private Fault next() {
    List<Fault> lots =
        Stream.of(Fault.values())
            .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
            .toList();
    return lots.get(random.nextInt(lots.size()));
  }

  private void inflict(Fault fault) throws Exception {
    String shard = keyspace.shards().get(random.nextInt(keyspace.shards().size()));
    switch (fault) {
      case CRASH -> {
        job.stop();
        begin(true);
        awaitFlow(job, "u");
        job.abandon();
        begin(false);
      }
      case UPGRADE -> whileStopped(this::alter);
      case CUT_VTGATE -> interrupt(toVitess);
      case LOSE_ANSWER -> interrupt(toClickHouse);
      case KILL_CLICKHOUSE -> {
        bed.ownClickHouse().kill();
        bed.ownClickHouse().start();
      }
      case TOO_MANY_PARTS -> {
        target("ALTER TABLE $.u MODIFY SETTING parts_to_throw_insert = 1");
        writes.awaitSome();
        target("ALTER TABLE $.u RESET SETTING parts_to_throw_insert");
      }
      case DROP_TARGET -> whileStopped(() -> target("DROP TABLE IF EXISTS $.t SYNC"));
      case PAUSE -> {
        start("pause", file().toString(), "t").expect(0);
        writes.awaitSome();
        writes.awaitSome();
        start("resume", file().toString(), "t").expect(0);
      }
      case RESYNC -> resync(random.nextBoolean() ? "t" : "u");
      case PURGE -> whileStopped(() -> cluster.purgeBinlogs(KEYSPACE, shard));
      case RESTART_VTGATE -> cluster.restartVtgate();
      case PLANNED_REPARENT -> cluster.plannedReparent(KEYSPACE, shard);
      case EMERGENCY_REPARENT -> cluster.emergencyReparent(KEYSPACE, shard);
      case LOSSY_REPARENT -> {
        cluster.cutOffReplica(KEYSPACE, shard);
        writes.awaitSome();
        cluster.emergencyReparent(KEYSPACE, shard);
      }
      case RESHARD -> reshard();
    }
  }

  private void reshard() throws Exception {
    keyspace = nextSharding();
    cluster.beginReshard(keyspace);
    if (random.nextBoolean()) {
      cluster.switchTraffic(KEYSPACE, "replica,rdonly,primary");
    } else {
      whileStopped(() -> cluster.switchTraffic(KEYSPACE, "replica,rdonly,primary"));
    }
    awaitFlow(job, "u");
    cluster.completeReshard(keyspace);
  }

  private void interrupt(Valve valve) {
    valve.allow(random.nextInt(2000));
    writes.awaitSome();
    valve.cut();
    valve.mend();
  }

  private void whileStopped(ThrowingRunnable<Exception> work) throws Exception {
    job.stop();
    writes.awaitSome();
    work.run();
    begin(false);
  }

  private Command begin(boolean asProcess) throws Exception {
    tabletType = random.nextBoolean() ? "primary" : "replica";
    pipeline("job: {checkpoint-interval: 300ms, parallelism: " + (1 + random.nextInt(2)) + "}");
    job = asProcess ? spawnJob() : startJob();
    return job.await("state in");
  }

  private void alter() throws Exception {
    if (random.nextInt(3) > 0) {
      return;
    }
    String fresh = "c" + ++statements;
    String change =
        switch (columns.isEmpty()
            ? 0
            : random.nextInt(columns.size() > 4 ? 3 : 5) + (columns.size() > 4 ? 2 : 0)) {
          case 0 -> "add " + fresh + " int not null default " + statements;
          case 1 -> "add " + fresh + " int default " + statements + " after id";
          case 2 -> "rename column " + columns.remove(0) + " to " + fresh;
          case 3 -> "modify " + columns.get(0) + " bigint default 1";
          default -> "drop " + columns.remove(0);
        };
    if (change.contains(fresh + " ") || change.endsWith(fresh)) {
      columns.add(fresh);
    }
    sql("alter table t " + change);
    if (!columns.isEmpty()) {
      sql("update t set " + columns.get(columns.size() - 1) + " = id * 3 where id % 7 = 0");
    }
  }
}
