package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong or at risk, and what to do about it.
 *
 * @param rule a fixed name for this kind of problem
 * @param table the source table concerned; empty if there is none
 * @param cause what is the matter, as sentences that name the table and columns
 * @param fix what the user can do
 * @param settings one way to apply the fix, in the table's entry of a pipeline file
 * @param place the file and line, or the target, that it is about
 * @param columns the columns that it is about, if they are known one by one
 */
public record Finding(
    Severity severity,
    String rule,
    String table,
    String cause,
    String fix,
    List<Setting> settings,
    @Nullable Place place,
    List<String> columns)
    implements Serializable {

  /** An error stops the job; a warning stands until its cause is gone. The gravest comes first. */
  public enum Severity {
    ERROR,
    WARNING,
    INFO;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A key of a table, or of one of its columns, with its value as YAML. */
  public record Setting(@Nullable String column, String key, String yaml) implements Serializable {}

  public Finding {
    // A stored finding may have none.
    columns = columns == null ? List.of() : List.copyOf(columns);
  }

  public static Finding of(Severity severity, String rule, String table, String cause, String fix) {
    return new Finding(severity, rule, table, cause, fix, List.of(), null, List.of());
  }

  public static Finding error(String rule, String table, String cause, String fix) {
    return of(Severity.ERROR, rule, table, cause, fix);
  }

  public static Finding warning(String rule, String table, String cause, String fix) {
    return of(Severity.WARNING, rule, table, cause, fix);
  }

  public Finding with(List<Setting> settings) {
    return new Finding(severity, rule, table, cause, fix, List.copyOf(settings), place, columns);
  }

  public Finding with(String key, String yaml) {
    return with(List.of(new Setting(null, key, yaml)));
  }

  public Finding at(@Nullable Place where) {
    return new Finding(severity, rule, table, cause, fix, settings, where, columns);
  }

  public Finding about(List<String> names) {
    return new Finding(severity, rule, table, cause, fix, settings, place, names);
  }

  public Finding as(Severity other) {
    return new Finding(other, rule, table, cause, fix, settings, place, columns);
  }

  /** The same finding for a table that waits for its fix while the others flow. */
  public Finding asPause() {
    return new Finding(
        Severity.WARNING,
        rule,
        table,
        cause + " The table is paused.",
        fix,
        settings,
        place,
        columns);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  @Override
  public String toString() {
    String where = place != null && place.inFile() ? place + ": " : "";
    return severity.label() + " [" + rule + "] " + where + cause + " Fix: " + fix;
  }
}
