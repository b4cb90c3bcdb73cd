package io.millrace.source.reader;

import binlogdata.Binlogdata.FieldEvent;
import io.millrace.model.Column;
import io.millrace.source.catalog.ShardCatalog;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.TableDefinition;
import io.millrace.source.ddl.Widening;
import io.vitess.proto.Query;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether a stream's rows mean what the stored layout says. A tablet names the values of
 * old rows after the live table, so the right names prove nothing: under lag a value can arrive
 * under its neighbour's. The stored columns must be the first of the live table's, before the
 * stream opens and again when their FIELD event arrives.
 *
 * @param opening the live tables just before the stream opened
 */
record LayoutGuard(ShardCatalog catalog, Map<String, LiveTable> opening) {

  sealed interface Verdict {}

  record Trusted() implements Verdict {}

  /** What the tablet saw is not known, but may be on a new stream. */
  record Unsure(String doubt) implements Verdict {}

  record Gone() implements Verdict {}

  record Untrusted(String difference) implements Verdict {}

  Verdict check(SourceTable table, FieldEvent event) {
    Optional<LiveTable> live = catalog.table(table.name());
    Verdict verdict = judge(table, live);
    List<String> names = event.getFieldsList().stream().map(Query.Field::getName).toList();
    // An ADD and a DROP leave the columns as they were, but not the creation time.
    boolean steady =
        live.equals(Optional.ofNullable(opening.get(table.name())))
            && String.join("\0", names).equalsIgnoreCase(String.join("\0", table.selected()));
    return verdict instanceof Trusted && !steady ? new Unsure("it keeps changing") : verdict;
  }

  static Verdict judge(SourceTable table, Optional<LiveTable> live) {
    if (live.isEmpty()) {
      return new Gone();
    }
    TableDefinition now = live.get().definition();
    List<Column> stored = table.definition().columns();
    for (int index = 0; index < stored.size(); index++) {
      Column column = stored.get(index);
      if (index >= now.columns().size()
          || !now.columns().get(index).isNamed(column.name())
          || !Widening.readsRight(column.type(), now.columns().get(index).type())) {
        return new Untrusted(table.definition().differenceTo(now).orElseThrow());
      }
    }
    return new Trusted();
  }
}
