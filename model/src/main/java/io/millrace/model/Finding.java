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
 */
public record Finding(
    Severity severity, String rule, String table, String cause, String fix, List<Setting> settings)
    implements Serializable {

  /** An error stops the job; a warning stands until its cause is gone. */
  public enum Severity {
    ERROR,
    WARNING
  }

  /** A key of a table, or of one of its columns, with its value as YAML. */
  public record Setting(@Nullable String column, String key, String yaml) implements Serializable {}

  public static Finding error(String rule, String table, String cause, String fix) {
    return new Finding(Severity.ERROR, rule, table, cause, fix, List.of());
  }

  public static Finding warning(String rule, String table, String cause, String fix) {
    return new Finding(Severity.WARNING, rule, table, cause, fix, List.of());
  }

  public Finding with(List<Setting> settings) {
    return new Finding(severity, rule, table, cause, fix, List.copyOf(settings));
  }

  public Finding with(String key, String yaml) {
    return with(List.of(new Setting(null, key, yaml)));
  }

  /** The same finding for a table that waits for its fix while the others flow. */
  public Finding asPause() {
    return new Finding(
        Severity.WARNING, rule, table, cause + " The table is paused.", fix, settings);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  @Override
  public String toString() {
    return severity.name().toLowerCase(Locale.ROOT) + " [" + rule + "] " + cause + " Fix: " + fix;
  }
}
