package io.millrace.check.rule;

import static java.util.stream.Collectors.toSet;

import io.millrace.check.Rule;
import io.millrace.check.schema.KnownTable;
import io.millrace.model.Column;
import io.millrace.model.Finding;
import io.millrace.model.NameFilter;
import io.millrace.model.Names;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.debezium.Flavor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Compares a connector's lists with the tables and columns that exist. */
public final class CaptureRules {
  private CaptureRules() {}

  /**
   * @param earlier the findings so far, so that a column which a target waits for is reported once
   */
  public static List<Finding> of(
      Connector connector, List<KnownTable> tables, List<Finding> earlier) {
    List<Finding> findings = new ArrayList<>();
    List<String> tableNames = tables.stream().map(KnownTable::qualifiedName).toList();
    List<String> columnNames =
        tables.stream()
            .flatMap(
                table ->
                    table.allColumns().stream().map(column -> table.qualifiedName() + "." + column))
            .toList();
    // The columns of a live table that is left out are not read.
    List<String> unread =
        tables.stream()
            .filter(table -> table.allColumns().isEmpty())
            .map(table -> table.qualifiedName().toLowerCase(Locale.ROOT) + ".")
            .toList();
    Options options = connector.options();
    Connector.TABLE_LISTS.forEach(
        key ->
            options
                .find(key)
                .ifPresent(
                    list ->
                        findings.addAll(
                            unmatched(Rule.CAPTURED_TABLE_MISSING, list, tableNames, List.of()))));
    Connector.COLUMN_LISTS.forEach(
        key ->
            options
                .find(key)
                .ifPresent(
                    list ->
                        findings.addAll(
                            unmatched(Rule.CAPTURED_COLUMN_MISSING, list, columnNames, unread))));
    List<KnownTable> selected = tables.stream().filter(KnownTable::selected).toList();
    for (Option mapper : connector.mappers()) {
      findings.addAll(unmatched(Rule.CAPTURED_COLUMN_MISSING, mapper, columnNames, unread));
      selected.forEach(table -> findings.addAll(unmasked(connector, mapper, table)));
    }
    selected.forEach(table -> findings.addAll(leftOut(connector, table, earlier)));
    findings.addAll(idleOptions(connector));
    return findings;
  }

  private static List<Finding> unmasked(Connector connector, Option mapper, KnownTable table) {
    // Other connectors cut bytes too.
    return connector.flavor() != Flavor.VITESS
        ? List.of()
        : connector.untouchedBy(mapper, table.layout()).stream()
            .map(
                column ->
                    Rule.OPTION_NO_EFFECT
                        .finding(
                            table.name(),
                            "'%s' applies only to text, so %s.%s arrives as it is."
                                .formatted(mapper.key(), table.name(), column),
                            "leave the column out, or use MaskField.")
                        .at(mapper.place())
                        .about(List.of(column)))
            .toList();
  }

  private static List<Finding> unmatched(
      Rule rule, Option list, List<String> names, List<String> unread) {
    Set<String> plain = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(toSet());
    List<Finding> findings = new ArrayList<>();
    for (String entry : list.expressions()) {
      String literal = entry.replace("\\.", ".").toLowerCase(Locale.ROOT);
      if (!plain.contains(literal)
          && unread.stream().noneMatch(literal::startsWith)
          && !matchesAny(entry, names)) {
        boolean includes = list.key().matches("(?i).*(include|white).*");
        String what = rule == Rule.CAPTURED_TABLE_MISSING ? "table" : "column";
        findings.add(
            rule.finding(
                    "",
                    "'%s' in '%s' matches no %s, so it %s nothing."
                        .formatted(entry, list.key(), what, includes ? "captures" : "keeps out"),
                    fixOf(entry, names))
                .at(list.place()));
      }
    }
    return findings;
  }

  private static String fixOf(String entry, List<String> names) {
    String glob = entry.replaceAll("(?<!\\.)\\*", ".*");
    if (!glob.equals(entry) && matchesAny(glob, names)) {
      return "write " + glob + "; entries are regular expressions and not wildcards.";
    }
    for (String namespace : names.stream().map(name -> name.split("\\.")[0]).distinct().toList()) {
      if (matchesAny(Pattern.quote(namespace) + "\\.(?:" + glob + ")", names)) {
        return "write "
            + namespace
            + "."
            + glob
            + "; an entry must match a name with its keyspace, database or schema.";
      }
    }
    return "correct or remove it." + Names.suggestion(entry.replace("\\.", "."), names);
  }

  private static boolean matchesAny(String expression, List<String> names) {
    try {
      return names.stream().anyMatch(NameFilter.compile(expression).asMatchPredicate());
    } catch (PatternSyntaxException notARepair) {
      return false;
    }
  }

  private static List<Finding> leftOut(
      Connector connector, KnownTable table, List<Finding> earlier) {
    Set<String> captured =
        connector.capturedColumns(table.layout()).stream().map(Column::name).collect(toSet());
    List<Finding> findings = new ArrayList<>();
    for (String column : table.allColumns()) {
      String name = table.name() + "." + column;
      String qualified = table.qualifiedName() + "." + column;
      if (captured.contains(column)) {
        continue;
      }
      Finding finding;
      if (table.fresh().contains(column) && !connector.columns().excludes(qualified)) {
        finding =
            Rule.SCHEMA_BEFORE_CONNECTOR.finding(
                table.name(),
                "This change adds column "
                    + name
                    + " and does not capture it. What is written to it before it is captured never arrives.",
                connector.columns().accepts(qualified)
                    ? "select it in the same change."
                    : "add " + qualified + " to 'column.include.list' in the same change.");
      } else if (earlier.stream()
          .noneMatch(
              other ->
                  other.rule().equals(Rule.SINK_COLUMN_NOT_CAPTURED.id())
                      && other.cause().contains(" " + name + ","))) {
        finding =
            Rule.SOURCE_COLUMN_NOT_CAPTURED.finding(
                table.name(),
                "Column " + name + " is neither captured nor read.",
                "none, if that is meant.");
      } else {
        continue;
      }
      findings.add(finding.at(table.placeOf(column)).about(List.of(column)));
    }
    return findings;
  }

  private static List<Finding> idleOptions(Connector connector) {
    Options options = connector.options();
    List<Finding> findings = new ArrayList<>();
    if (connector.flavor() == Flavor.VITESS) {
      options
          .find("decimal.handling.mode")
          .filter(mode -> !mode.value().equalsIgnoreCase("string"))
          .ifPresent(
              mode ->
                  findings.add(
                      Rule.OPTION_NO_EFFECT
                          .finding(
                              "",
                              "The Vitess connector sends every DECIMAL as text, whatever 'decimal.handling.mode' says.",
                              "remove it.")
                          .at(mode.place())));
    }
    // From 2.0 on there is a topic.prefix.
    if (connector.version().stated()
        ? connector.version().atLeast(2, 0)
        : options.find("topic.prefix").isPresent()) {
      options.all().stream()
          .filter(option -> option.key().matches("(?i)\\w+\\.(white|black)list"))
          .forEach(
              option ->
                  findings.add(
                      Rule.OPTION_NO_EFFECT
                          .finding(
                              "",
                              "Debezium ignores '" + option.key() + "' since 2.0.",
                              "write include.list or exclude.list.")
                          .at(option.place())));
    }
    for (String kind : List.of("transforms", "predicates")) {
      options.under(kind + ".").all().stream()
          .filter(
              option ->
                  option.key().matches("(?i)[^.]+\\.type")
                      && !Names.containsIgnoringCase(
                          options.list(kind), option.key().split("\\.")[0]))
          .forEach(
              option ->
                  findings.add(
                      Rule.OPTION_NO_EFFECT
                          .finding(
                              "",
                              "'%s' is not listed in '%s', so it is never applied."
                                  .formatted(option.key().split("\\.")[0], kind),
                              "list it, or remove its options.")
                          .at(option.place())));
    }
    return findings;
  }
}
