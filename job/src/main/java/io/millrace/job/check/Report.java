package io.millrace.job.check;

import static io.millrace.job.console.JsonOutput.object;
import static java.util.stream.Collectors.joining;

import io.millrace.check.Acknowledgement;
import io.millrace.check.Rule;
import io.millrace.job.console.Console;
import io.millrace.job.console.JsonOutput;
import io.millrace.model.Finding;
import io.millrace.model.Finding.Severity;
import io.millrace.model.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The findings of a check, and what was hidden.
 *
 * @param acknowledged each with the reason that was given
 */
record Report(
    List<Finding> shown, Map<Finding, String> acknowledged, List<Finding> disabled, long tables) {

  static Report of(
      List<Finding> found,
      List<Acknowledgement> acknowledgements,
      Set<String> disabledRules,
      long tables) {
    List<Finding> all = new ArrayList<>(found);
    acknowledgements.forEach(one -> one.fault(found).ifPresent(all::add));
    List<Finding> shown = new ArrayList<>();
    Map<Finding, String> acknowledged = new LinkedHashMap<>();
    List<Finding> disabled = new ArrayList<>();
    for (Finding finding : all) {
      Optional<Acknowledgement> cover =
          acknowledgements.stream().filter(one -> one.covers(finding)).findFirst();
      if (disabledRules.contains(finding.rule())) {
        disabled.add(finding);
      } else if (cover.isPresent()) {
        acknowledged.put(finding, cover.get().reason());
      } else {
        shown.add(finding);
      }
    }
    shown.sort(Comparator.comparing(Finding::severity));
    return new Report(shown, acknowledged, disabled, tables);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (Finding finding : shown) {
      text.append(
          "%s%s [%s]\n  %s\n  Fix: %s\n\n"
              .formatted(
                  finding.place() == null ? "" : finding.place() + ": ",
                  finding.severity().label(),
                  finding.rule(),
                  finding.cause(),
                  finding.fix()));
    }
    text.append(
        "%s, %s, %s info in %s"
            .formatted(
                Console.count(count(Severity.ERROR), "error"),
                Console.count(count(Severity.WARNING), "warning"),
                count(Severity.INFO),
                Console.count(tables, "table")));
    List<String> hidden =
        Stream.of(hidden(acknowledged.keySet(), "acknowledged"), hidden(disabled, "disabled"))
            .flatMap(Optional::stream)
            .toList();
    return text + (hidden.isEmpty() ? "" : "; hidden: " + String.join(", ", hidden));
  }

  Map<String, Object> json() {
    return object(
        "findings", shown.stream().map(JsonOutput::of).toList(),
        "summary",
            object(
                "errors",
                count(Severity.ERROR),
                "warnings",
                count(Severity.WARNING),
                "infos",
                count(Severity.INFO),
                "acknowledged",
                acknowledged.size(),
                "disabled",
                disabled.size(),
                "tables",
                tables));
  }

  /** SARIF 2.1.0. Acknowledged findings are in it, as suppressed ones. */
  Map<String, Object> sarif() {
    List<Finding> all = Stream.concat(shown.stream(), acknowledged.keySet().stream()).toList();
    List<Map<String, Object>> rules =
        all.stream()
            .map(Finding::rule)
            .distinct()
            .map(
                id ->
                    object(
                        "id",
                        id,
                        "shortDescription",
                        object(
                            "text",
                            Stream.of(Rule.values())
                                .filter(rule -> rule.id().equals(id))
                                .findFirst()
                                .map(Rule::summary)
                                .orElse(id))))
            .toList();
    return object(
        "version",
        "2.1.0",
        "$schema",
        "https://json.schemastore.org/sarif-2.1.0.json",
        "runs",
        List.of(
            object(
                "tool",
                object("driver", object("name", "millrace", "rules", rules)),
                "results",
                all.stream().map(this::result).toList())));
  }

  private Map<String, Object> result(Finding finding) {
    Place place = finding.place();
    Object location =
        place == null
            ? null
            : place.inFile()
                ? object(
                    "physicalLocation",
                    object(
                        "artifactLocation",
                        object("uri", uriOf(place.name())),
                        "region",
                        object("startLine", place.line())))
                : object("logicalLocations", List.of(object("fullyQualifiedName", place.name())));
    String reason = acknowledged.get(finding);
    return object(
        "ruleId",
        finding.rule(),
        "level",
        finding.severity() == Severity.INFO ? "note" : finding.severity().label(),
        "message",
        object("text", finding.cause() + " Fix: " + finding.fix()),
        "locations",
        location == null ? null : List.of(location),
        "suppressions",
        reason == null ? null : List.of(object("kind", "external", "justification", reason)));
  }

  /** Relative to the working folder where it can be, which is how a pull request finds the file. */
  private static String uriOf(String file) {
    return Path.of("")
        .toAbsolutePath()
        .toUri()
        .relativize(Path.of(file).toAbsolutePath().normalize().toUri())
        .toASCIIString();
  }

  private long count(Severity severity) {
    return shown.stream().filter(finding -> finding.severity() == severity).count();
  }

  private static Optional<String> hidden(Collection<Finding> findings, String how) {
    return findings.isEmpty()
        ? Optional.empty()
        : Optional.of(
            findings.size()
                + " "
                + how
                + findings.stream()
                    .map(Finding::rule)
                    .distinct()
                    .collect(joining(", ", " (", ")")));
  }
}
