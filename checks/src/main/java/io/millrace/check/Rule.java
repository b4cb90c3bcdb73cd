package io.millrace.check;

import io.millrace.model.Finding;
import io.millrace.model.Finding.Severity;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The rules about what arrives in the user's own tables. */
public enum Rule {
  SINK_COLUMN_FLATTENED(Severity.ERROR, "Bare column names face a flattened envelope."),
  SINK_COLUMN_NESTED(Severity.ERROR, "Columns face an envelope that nothing unwraps."),
  SINK_COLUMN_NOT_CAPTURED(Severity.ERROR, "A target has a column that the source leaves out."),
  SINK_TABLE_NOT_CAPTURED(Severity.ERROR, "The sink waits for a table that the source leaves out."),
  SINK_COLUMN_UNKNOWN(Severity.WARNING, "No field has the name of a target's column."),
  SOURCE_COLUMN_NOT_CAPTURED(Severity.INFO, "A source column is neither captured nor read."),
  NEW_COLUMN_NOT_STORED(
      Severity.WARNING, "A new source column arrives, and its target has no place for it."),
  CAPTURED_COLUMN_MISSING(Severity.WARNING, "An entry of a column list matches nothing."),
  CAPTURED_TABLE_MISSING(Severity.WARNING, "An entry of a table list matches nothing."),
  TOPIC_TABLE_MAPPING(
      Severity.ERROR, "Nothing produces a topic that is read, or a topic has no table."),
  CONVERTER_MISMATCH(Severity.ERROR, "A reader expects another format than the source writes."),
  MV_COLUMN_MATCH(Severity.ERROR, "A materialized view disagrees with its target."),
  SCHEMA_BEFORE_CONNECTOR(Severity.WARNING, "A change adds a column without capturing it."),
  COLUMN_TYPE(Severity.WARNING, "A column's type cannot hold its field."),
  COLUMN_NULLABILITY(Severity.WARNING, "A NULL in the source does not become NULL in the target."),
  TIME_UNIT(Severity.WARNING, "A time is read in the wrong unit or zone."),
  DELETES_LOST(Severity.WARNING, "Deletes never reach a table, or look like other rows."),
  REPLACING_KEY(Severity.WARNING, "A sorting or partition key breaks replacing."),
  OPTION_NO_EFFECT(Severity.WARNING, "An option or a transform does nothing."),
  TRANSFORM_FAILS(Severity.ERROR, "A transform fails on the records that reach it."),
  TRANSFORM_UNKNOWN(Severity.WARNING, "A transform or predicate is not modelled."),
  MIGRATION_UNREAD(Severity.WARNING, "A statement that changes a table could not be read."),
  IGNORE_MARKER(
      Severity.WARNING, "An acknowledgement lacks a reason, names no rule, or covers nothing.");

  private final Severity severity;
  private final String summary;

  Rule(Severity severity, String summary) {
    this.severity = severity;
    this.summary = summary;
  }

  public static List<String> ids() {
    return Stream.of(values()).map(Rule::id).toList();
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String summary() {
    return summary;
  }

  /** With the rule's usual severity. */
  public Finding finding(String table, String cause, String fix) {
    return Finding.of(severity, id(), table, cause, fix);
  }
}
