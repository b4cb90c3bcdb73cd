package io.millrace.check;

import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.model.Place;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's word that a finding is meant to be so.
 *
 * @param table a source table; empty for any
 * @param column empty for any
 * @param line for a marker in a comment, the line that it is about; otherwise 0
 */
public record Acknowledgement(
    String rule, String table, String column, String reason, Place place, int line)
    implements Serializable {
  private static final Pattern MARKER =
      Pattern.compile(
          "(?i)(--|#|//|/\\*)\\s*(?:millrace|cdclint)\\s*:\\s*ignore\\b[ \\t]*([\\w,-]*)[\\s:-]*(.*?)\\s*(\\*/.*)?$");

  /** The markers in a file's comments. One on a line of its own is about the next line of code. */
  public static List<Acknowledgement> markersIn(Place file, String text) {
    List<Acknowledgement> markers = new ArrayList<>();
    List<String> lines =
        text.toLowerCase(Locale.ROOT).contains("ignore") ? text.lines().toList() : List.of();
    for (int index = 0; index < lines.size(); index++) {
      Matcher marker = MARKER.matcher(lines.get(index));
      if (marker.find()) {
        int about = index;
        while (about < lines.size() - 1
            && lines.get(about).strip().matches("((--|#|//|/\\*).*)?")) {
          about++;
        }
        for (String rule : marker.group(2).toLowerCase(Locale.ROOT).split(",")) {
          markers.add(
              new Acknowledgement(rule, "", "", marker.group(3), file.at(index + 1), about + 1));
        }
      }
    }
    return markers;
  }

  public static boolean anyCovers(List<Acknowledgement> acknowledgements, Finding finding) {
    return acknowledgements.stream().anyMatch(one -> one.covers(finding));
  }

  /** An entry for one column covers only a finding about that column alone. */
  public boolean covers(Finding finding) {
    return !reason.isBlank()
        && Rule.ids().contains(rule)
        && rule.equals(finding.rule())
        && (table.isEmpty() || table.equalsIgnoreCase(finding.table()))
        && (column.isEmpty()
            || (finding.columns().size() == 1 && column.equalsIgnoreCase(finding.columns().get(0))))
        && (line == 0 || place.at(line).equals(finding.place()));
  }

  /** What is wrong with it, given all findings. */
  public Optional<Finding> fault(List<Finding> findings) {
    Finding fault;
    if (!Rule.ids().contains(rule)) {
      fault =
          Rule.IGNORE_MARKER.finding(
              "",
              "'%s' is no rule that can be acknowledged, so this hides nothing.%s"
                  .formatted(rule, Names.suggestion(rule, Rule.ids())),
              "correct the name.");
    } else if (reason.isBlank()) {
      fault =
          Rule.IGNORE_MARKER.finding(
              "",
              "This acknowledgement of " + rule + " gives no reason, so it hides nothing.",
              "write the reason after the rule's name.");
    } else if (findings.stream().noneMatch(this::covers)
        && !rule.equals(Rule.SCHEMA_BEFORE_CONNECTOR.id())
        && !rule.equals(Rule.NEW_COLUMN_NOT_STORED.id())) {
      fault =
          Rule.IGNORE_MARKER.finding(
              "",
              "This acknowledgement of " + rule + " covers no finding, and could hide a later one.",
              "remove it.");
    } else {
      return Optional.empty();
    }
    return Optional.of(fault.at(place));
  }
}
