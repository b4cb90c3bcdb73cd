package io.millrace.source.catalog;

import io.millrace.model.Lineage;
import io.millrace.model.Progress;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a pipeline knows of its keyspace's past.
 *
 * @param isNew whether a table was created after the first start
 * @param lineages of the tables that it reads
 * @param earlier of the tables that it read before a fresh start, which forgets all but their
 *     renames
 */
public record Memory(
    Predicate<String> isNew, Map<String, Lineage> lineages, Map<String, Lineage> earlier) {
  public static final Memory NONE = freshStart(Map.of());

  public static Memory freshStart(Map<String, Lineage> earlier) {
    return new Memory(table -> false, Map.of(), earlier);
  }

  /** As a job's report shows it. */
  public static Memory of(Progress progress) {
    return new Memory(
        table -> !progress.firstTables().contains(table), progress.lineages(), Map.of());
  }
}
