package io.millrace.sink.writer;

import io.millrace.model.DeadLetter;
import io.millrace.model.Finding;
import io.millrace.sink.ledger.DeadLetterTable;
import io.millrace.sink.ledger.WriterLedger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects the rows that cannot be converted, and writes them before the next checkpoint. For the
 * task thread.
 */
final class DeadLetters implements TableBuffer {
  private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

  private final DeadLetterTable table;
  private final WriterLedger ledger;
  private final Background background;
  private final SinkWriterMetricGroup metrics;
  private final Map<String, Counter> counters = new HashMap<>();
  private final List<DeadLetter> letters = new ArrayList<>();
  private int bytes;

  DeadLetters(
      DeadLetterTable table,
      WriterLedger ledger,
      Background background,
      SinkWriterMetricGroup metrics) {
    this.table = table;
    this.ledger = ledger;
    this.background = background;
    this.metrics = metrics;
  }

  void add(DeadLetter letter) {
    counters.computeIfAbsent(letter.origin().table(), name -> first(letter)).inc();
    metrics.getNumRecordsOutErrorsCounter().inc();
    letters.add(letter);
    bytes += letter.values().length() + letter.reason().cause().length();
  }

  private Counter first(DeadLetter letter) {
    String name = letter.origin().table();
    Finding finding =
        Finding.warning(
            "dead-letters",
            name,
            "Rows of %s cannot be converted, so they are in %s and missing from their target. The first: %s"
                .formatted(name, DeadLetterTable.NAME, letter.reason().cause()),
            letter.reason().fix()
                + " Then 'millrace resync PIPELINE "
                + name
                + "' brings them back.");
    LOG.warn("{}", finding);
    background.chore(
        CompletableFuture.completedFuture(null),
        () -> ledger.raise(finding, "", letter.origin().generation()));
    return metrics.addGroup("table", name).counter("deadLetters");
  }

  @Override
  public int bufferedBytes() {
    return bytes;
  }

  @Override
  public boolean isInserting() {
    return false;
  }

  @Override
  @SuppressWarnings(
      "FutureReturnValueIgnored") // The background keeps a failure, and a flush waits for the
  // bytes.
  public void send() {
    List<DeadLetter> taken = List.copyOf(letters);
    background.insert(bytes, () -> table.write(taken));
    letters.clear();
    bytes = 0;
  }
}
