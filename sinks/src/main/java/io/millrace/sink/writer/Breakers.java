package io.millrace.sink.writer;

import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.sink.ledger.WriterLedger;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Pauses a table whose rows cannot be written, where the pipeline prefers that to a stop. For any
 * thread.
 */
final class Breakers {
  /** Faults of the server, the user or the job, which the other tables would meet too. */
  private static final Set<String> SHARED =
      Set.of(
          "clickhouse-unavailable", "clickhouse-access", "superseded", AppendLane.TARGET_CHANGED);

  private final boolean enabled;
  private final WriterLedger ledger;
  private final Map<String, Integer> broken = new ConcurrentHashMap<>();

  Breakers(boolean enabled, WriterLedger ledger) {
    this.enabled = enabled;
    this.ledger = ledger;
  }

  /** Whether the rest of this generation is to be dropped. */
  boolean isBroken(String table, int generation) {
    return broken.getOrDefault(table, 0) >= generation;
  }

  /** Returns once the pause is stored, or else throws the stop again. */
  void trip(String table, int generation, PipelineStop stop) {
    Finding reason =
        stop.findings().stream().filter(Finding::isError).findFirst().orElseThrow(() -> stop);
    if (!enabled || !reason.table().equals(table) || SHARED.contains(reason.rule())) {
      throw stop;
    }
    if (!isBroken(table, generation)) {
      ledger.pause(table, reason);
      broken.merge(table, generation, Math::max);
    }
  }

  Runnable guarded(String table, int generation, Runnable insert) {
    return () -> {
      try {
        insert.run();
      } catch (PipelineStop stop) {
        trip(table, generation, stop);
      }
    };
  }
}
