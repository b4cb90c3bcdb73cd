package io.millrace.source.reader;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.source.OnIncompatible;
import io.millrace.source.SourceSettings;
import io.millrace.source.catalog.SourceTable;
import java.util.List;
import java.util.Map;

/**
 * Unread changes that cannot be trusted or read, and what on-incompatible-schema makes of them.
 *
 * @param cause a sentence
 * @param prevention a sentence, or nothing
 */
record Distrust(String rule, List<SourceTable> tables, String cause, String prevention) {

  /**
   * Leaves the tables out until they are copied again, or stops if one of them may not be.
   *
   * @return the tables that are to be paused instead of stopping the job, and why
   */
  Map<String, Finding> apply(SourceSettings settings, SchemaFollower follower) {
    List<SourceTable> barred =
        tables.stream().filter(table -> !mayRecopy(table, settings)).toList();
    if (!barred.isEmpty() && !settings.pausesBrokenTables()) {
      throw new PipelineStop(List.of(findingOf(barred)));
    }
    tables.forEach(table -> follower.leaveOut(table.name(), cause.replaceFirst("\\.$", "")));
    return barred.stream().collect(toMap(SourceTable::name, table -> findingOf(List.of(table))));
  }

  private Finding findingOf(List<SourceTable> barred) {
    return Finding.error(
        rule, barred.get(0).name(), cause, (prevention + " " + recovery(barred)).strip());
  }

  static boolean mayRecopy(SourceTable table, SourceSettings settings) {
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
