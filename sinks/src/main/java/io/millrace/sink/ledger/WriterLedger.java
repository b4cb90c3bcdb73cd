package io.millrace.sink.ledger;

import io.millrace.model.Finding;
import io.millrace.sink.ledger.LedgerTable.Entry;
import io.millrace.sink.ledger.LedgerTable.Kind;
import java.util.List;

/** What writers record in the ledger. */
public record WriterLedger(LedgerTable ledger) {
  /** Which ClickHouse table a generation was written to. */
  record Written(int generation, String uuid) {}

  /** A generation whose copy is complete, and whose predecessors' rows are deleted. */
  record Swept(int generation) {}

  /** A generation that is to give way to a new copy. */
  record Request(int generation) {}

  static final Kind<Request> REQUEST = new Kind<>("request", Request.class);
  static final Kind<Written> WRITTEN = new Kind<>("written", Written.class);
  static final Kind<Swept> SWEPT = new Kind<>("swept", Swept.class);
  static final Kind<Finding> FINDING = new Kind<>("finding", Finding.class);

  /**
   * Call this before a generation's first row. Only the first call counts: if the target has been
   * dropped and made again since, the old UUID is what shows that the generation's rows are lost.
   *
   * @return whether the generation has been swept
   */
  public boolean begin(String table, int generation, String uuid) {
    if (ledger.read(WRITTEN, table).stream().noneMatch(e -> e.value().generation == generation)) {
      ledger.write(WRITTEN, entry(table, generation, new Written(generation, uuid)));
      return false;
    }
    return ledger.read(SWEPT, table).stream().anyMatch(e -> e.value().generation == generation);
  }

  public void markSwept(String table, int generation) {
    ledger.write(SWEPT, entry(table, generation, new Swept(generation)));
  }

  public void requestRecopy(String table, int generation) {
    ledger.write(REQUEST, entry(table, generation, new Request(generation)));
  }

  public void raise(Finding finding, String column) {
    ledger.write(
        FINDING, List.of(new Entry<>(finding.table(), finding.rule() + " " + column, finding)));
  }

  private static <T> List<Entry<T>> entry(String table, int generation, T value) {
    return List.of(new Entry<>(table, Integer.toString(generation), value));
  }
}
