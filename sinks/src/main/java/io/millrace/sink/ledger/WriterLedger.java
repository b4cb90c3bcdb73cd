package io.millrace.sink.ledger;

import io.millrace.model.Finding;
import io.millrace.sink.ledger.LedgerTable.Entry;
import io.millrace.sink.ledger.LedgerTable.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What writers record in the ledger. */
public record WriterLedger(LedgerTable ledger) {
  /** Which ClickHouse table a generation was written to. */
  record Written(int generation, String uuid) {}

  /** A generation whose copy is complete, and whose predecessors' rows are deleted. */
  record Swept(int generation) {}

  /** A generation that is to give way to a new copy. */
  record Request(int generation) {}

  /**
   * @param reason null once the pause has ended
   */
  record Pause(@Nullable Finding reason) {}

  /** A warning about rows of a generation, which a later copy takes back. */
  record Raised(int generation, Finding finding) {}

  static final Kind<Pause> PAUSE = new Kind<>("pause", Pause.class);
  static final Kind<Raised> RAISED = new Kind<>("raised", Raised.class);
  static final Kind<Request> REQUEST = new Kind<>("request", Request.class);
  static final Kind<Written> WRITTEN = new Kind<>("written", Written.class);
  static final Kind<Swept> SWEPT = new Kind<>("swept", Swept.class);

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

  public void raise(Finding finding, String column, int generation) {
    ledger.write(
        RAISED,
        List.of(
            new Entry<>(
                finding.table(), finding.rule() + " " + column, new Raised(generation, finding))));
  }

  /**
   * @param reason null to end the pause
   */
  public void pause(String table, @Nullable Finding reason) {
    ledger.write(PAUSE, List.of(new Entry<>(table, "", new Pause(reason))));
  }

  private static <T> List<Entry<T>> entry(String table, int generation, T value) {
    return List.of(new Entry<>(table, Integer.toString(generation), value));
  }
}
