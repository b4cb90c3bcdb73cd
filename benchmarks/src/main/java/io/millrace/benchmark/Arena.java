package io.millrace.benchmark;

import io.millrace.benchmark.contender.Connect;
import io.millrace.benchmark.contender.Contender;
import io.millrace.benchmark.contender.Drain;
import io.millrace.benchmark.contender.KafkaStack;
import io.millrace.benchmark.contender.Millrace;
import io.millrace.benchmark.contender.ReadyInserts;
import io.millrace.benchmark.contender.WarmJvm;
import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Form;
import io.millrace.benchmark.data.Rowset;
import io.millrace.benchmark.data.Source;
import io.millrace.benchmark.data.Targets;
import io.millrace.benchmark.measure.CatchUp;
import io.millrace.benchmark.measure.Feed;
import io.millrace.benchmark.measure.Machine;
import io.millrace.benchmark.measure.Sample;
import io.millrace.benchmark.measure.Sample.Figure;
import io.millrace.benchmark.measure.Steady;
import io.millrace.benchmark.replay.ReplayServer;
import io.millrace.testbed.ClickHouseServer;
import io.millrace.testbed.TestBed;
import io.millrace.testbed.Vitess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The servers, and the contenders' own processes, which last through all workloads. */
final class Arena implements AutoCloseable {
  private final TestBed bed = new TestBed();
  private final ClickHouseServer clickHouse = bed.ownClickHouse().server();
  private final WarmJvm warm = new WarmJvm(bed.sandbox());
  private @Nullable KafkaStack kafka;
  private int runs;

  Arena() throws IOException, InterruptedException {}

  /** Every turn runs once before any runs again, so that a slow minute hurts all alike. */
  void run(
      String workload,
      Rowset rowset,
      List<Workload.Turn> turns,
      int repetitions,
      Consumer<Sample> results)
      throws Exception {
    Vitess vitess = bed.ownCluster().add(List.of(rowset.keyspace()));
    Machine machine = Machine.find(bed.sandbox());
    boolean steady = turns.stream().allMatch(turn -> turn.feed() == Feed.STEADY);
    if (steady) {
      repeat(
          workload,
          rowset,
          turns,
          repetitions,
          results,
          (contender, turn, targets) ->
              new Steady(machine, vitess, rowset).measure(contender, targets));
      return;
    }
    Backlog backlog = new Source(vitess, rowset).write();
    try (ReplayServer replay = new ReplayServer(vitess.grpc(), backlog)) {
      CatchUp catchUp = new CatchUp(machine, vitess, replay, backlog);
      repeat(
          workload,
          rowset,
          turns,
          repetitions,
          results,
          (contender, turn, targets) ->
              catchUp.measure(contender, turn.feed(), turn.passes(), targets));
    }
    if (rowset.shards() > 1) {
      bed.ownCluster().remove(rowset.keyspace().name());
    }
  }

  private interface Method {
    Map<Figure, Double> measure(Contender contender, Workload.Turn turn, Targets targets)
        throws Exception;
  }

  private void repeat(
      String workload,
      Rowset rowset,
      List<Workload.Turn> turns,
      int repetitions,
      Consumer<Sample> results,
      Method method)
      throws Exception {
    for (int repetition = 0; repetition < repetitions; repetition++) {
      for (Workload.Turn turn : turns) {
        Contender contender = contender(turn.entrant());
        try (Targets targets = new Targets(clickHouse, "run_" + ++runs, rowset, contender.form())) {
          targets.createDatabase();
          results.accept(
              new Sample(
                  workload,
                  turn.feed(),
                  turn.entrant().title(),
                  (long) rowset.rows() * turn.passes(),
                  method.measure(contender, turn, targets)));
        }
      }
    }
  }

  private Contender contender(Entrant entrant) throws Exception {
    String rowBinary = "RowBinaryWithNamesAndTypes";
    return switch (entrant) {
      case MILLRACE -> millrace(Form.REPLICA, Map.of());
      case MILLRACE_UNWRAP -> millrace(Form.UNWRAPPED, Map.of());
      case MILLRACE_FLATTEN -> millrace(Form.FLATTENED, Map.of());
      case MILLRACE_TWO_SLOTS -> millrace(Form.REPLICA, Map.of("parallelism", 2));
      case MILLRACE_RARE_CHECKPOINTS ->
          millrace(Form.REPLICA, Map.of("checkpoint-interval", "10m"));
      case MILLRACE_NEW_JVM -> new Millrace(bed.sandbox(), null, Form.REPLICA, Map.of());
      case CONNECT -> new Connect(kafka(), Form.UNWRAPPED);
      case CONNECT_FLATTEN -> new Connect(kafka(), Form.FLATTENED);
      case DRAIN -> new Drain();
      case ROW_BINARY -> new ReadyInserts(rowBinary, false, 2);
      case ROW_BINARY_SERIAL -> new ReadyInserts(rowBinary, false, 1);
      case ROW_BINARY_LZ4 -> new ReadyInserts(rowBinary, true, 2);
      case NATIVE -> new ReadyInserts("Native", false, 2);
    };
  }

  private Contender millrace(Form form, Map<String, Object> job) {
    return new Millrace(bed.sandbox(), warm, form, job);
  }

  private KafkaStack kafka() throws Exception {
    if (kafka == null) {
      kafka = new KafkaStack(bed.sandbox());
    }
    return kafka;
  }

  @Override
  public void close() throws IOException {
    try (bed;
        warm) {
      Optional.ofNullable(kafka).ifPresent(KafkaStack::close);
    }
  }
}
