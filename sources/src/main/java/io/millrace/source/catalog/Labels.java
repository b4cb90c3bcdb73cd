package io.millrace.source.catalog;

import io.millrace.model.Column;
import io.millrace.model.ColumnType.Kind;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * MySQL shows a four-byte character in an ENUM or SET label as "?", and Vitess names the binlog's
 * values by what MySQL shows. No query tells such a label from one with a real question mark.
 */
public final class Labels {
  private static final Set<String> FOUR_BYTE_CHARSETS =
      Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030");

  private Labels() {}

  public static Optional<Finding> check(String table, Column column, Optional<List<String>> given) {
    Kind kind = column.type().kind();
    List<String> shown = kind == Kind.ENUM || kind == Kind.SET ? column.type().labels() : List.of();
    String subject = "Column " + table + "." + column.name();
    if (Set.copyOf(shown).size() < shown.size()) {
      return Optional.of(
          refusal(
                  table,
                  subject + " has labels that the binlog stream cannot tell apart: " + shown + ".",
                  "change the labels in MySQL, or leave the column out with exclude-columns.")
              .with("exclude-columns", Names.yaml(List.of(column.name()))));
    }
    if (given.isPresent()) {
      return given.get().stream().map(Labels::asShown).toList().equals(shown)
          ? Optional.empty()
          : Optional.of(
              refusal(
                  table,
                  subject + " has the labels " + shown + ", which its 'labels' do not match.",
                  "list every label, in MySQL's order."));
    }
    if (FOUR_BYTE_CHARSETS.contains(String.valueOf(column.type().charset()))
        && shown.stream().anyMatch(label -> label.contains("?"))) {
      return Optional.of(
          refusal(
                  table,
                  subject
                      + " has the labels "
                      + shown
                      + ", in which a '?' may stand for an emoji or another four-byte character.",
                  "give the true labels with 'labels', or leave the column out.")
              .with(List.of(new Finding.Setting(column.name(), "labels", Names.yaml(shown)))));
    }
    return Optional.empty();
  }

  private static String asShown(String label) {
    return label.replaceAll("[\\x{10000}-\\x{10FFFF}]", "?");
  }

  private static Finding refusal(String table, String cause, String fix) {
    return Finding.error("unreadable-labels", table, cause, fix);
  }
}
