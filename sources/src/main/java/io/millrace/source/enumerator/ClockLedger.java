package io.millrace.source.enumerator;

import static java.util.stream.Collectors.toMap;

import io.millrace.model.Finding;
import io.millrace.model.Generation;
import io.millrace.model.Ledger;
import io.millrace.model.Lineage;
import io.millrace.model.PipelineStop;
import io.millrace.model.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Serves a source that was given no ledger. Generations come from the clock, so that neither a
 * restore nor a fresh start takes one twice.
 */
final class ClockLedger implements Ledger {
  private static final long ORIGIN = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();

  private int latest;

  @Override
  public Map<String, Generation> claim(Map<String, Integer> held) {
    latest = Math.max(latest + 1, Math.toIntExact(Instant.now().getEpochSecond() - ORIGIN));
    return held.keySet().stream()
        .collect(toMap(table -> table, table -> new Generation(latest, "clock")));
  }

  @Override
  public Map<String, Standing> standings(Map<String, Generation> held) {
    held.values().forEach(generation -> latest = Math.max(latest, generation.number()));
    return held.keySet().stream().collect(toMap(table -> table, table -> Standing.CURRENT));
  }

  @Override
  public void report(Progress progress) {
    // Nobody could read it.
  }

  @Override
  public List<Finding> raisedFindings(Progress progress) {
    return List.of();
  }

  @Override
  public void pause(String table, Finding reason) {
    // Nothing could end the pause.
    throw new PipelineStop(List.of(reason));
  }

  @Override
  public Map<String, Finding> pauses() {
    return Map.of();
  }

  @Override
  public Map<String, Lineage> lineages() {
    return Map.of();
  }

  @Override
  public void close() {}
}
