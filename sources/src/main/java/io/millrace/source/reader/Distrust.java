package io.millrace.source.reader;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.source.OnIncompatible;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.SourceTable;
import java.util.List;

/**
 * Unread changes that cannot be trusted or read, and what on-incompatible-schema makes of them.
 *
 * @param cause a sentence
 * @param prevention a sentence, or nothing
 */
record Distrust(String rule, List<SourceTable> tables, String cause, String prevention) {

  /** Leaves the tables out until they are copied again, or stops if one of them may not be. */
  void apply(SourceSettings settings, SchemaFollower follower) {
    List<SourceTable> barred =
        tables.stream().filter(table -> !mayRecopy(table, settings)).toList();
    if (!barred.isEmpty()) {
      throw new PipelineStop(
          List.of(
              Finding.error(
                  rule,
                  barred.get(0).name(),
                  cause,
                  (prevention + " " + recovery(barred)).strip())));
    }
    tables.forEach(table -> follower.leaveOut(table.name(), cause.replaceFirst("\\.$", "")));
  }

  private static boolean mayRecopy(SourceTable table, SourceSettings settings) {
    return table.mode() == Mode.REPLICA
        && settings.selectionOf(table.name(), table.lineage().formerTables()).onIncompatible()
            == OnIncompatible.RESYNC;
  }

  private static String recovery(List<SourceTable> tables) {
    String names =
        tables.size() > 10
            ? "--all"
            : tables.stream().map(t -> word(t.name())).collect(joining(" "));
    return "Run 'millrace resync PIPELINE "
        + names
        + "', then run again. With 'on-incompatible-schema: resync' a replica does that by itself.";
  }

  /** The name as one word for a shell. */
  private static String word(String name) {
    return name.matches("\\w+") ? name : "\"" + name.replaceAll("[\"$`\\\\]", "\\\\$0") + "\"";
  }
}
