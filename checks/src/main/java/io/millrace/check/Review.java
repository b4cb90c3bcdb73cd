package io.millrace.check;

import io.millrace.check.rule.CaptureRules;
import io.millrace.check.rule.ChainRules;
import io.millrace.check.rule.ConverterRules;
import io.millrace.check.rule.DeleteRules;
import io.millrace.check.rule.KeyRules;
import io.millrace.check.rule.NameRules;
import io.millrace.check.rule.TopicRules;
import io.millrace.check.rule.TypeRules;
import io.millrace.check.rule.ViewRules;
import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.TargetSchema;
import io.millrace.model.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Applies the rules. A pull request, a preflight and the running job all come through here.
 *
 * <p>Some errors hold back a table's lesser findings, unless the user has {@code hidden} them.
 */
public final class Review {
  private final Deployment deployment;
  private final List<KnownTable> tables;
  private final TargetSchema targets;
  private final List<Flow> flows;
  private final List<Arrival> arrivals;

  public Review(Deployment deployment, List<KnownTable> tables, TargetSchema targets) {
    this.deployment = deployment;
    this.tables = tables;
    this.targets = targets;
    flows =
        tables.stream()
            .filter(KnownTable::selected)
            .flatMap(table -> deployment.flowsOf(table).stream())
            .toList();
    arrivals = flows.stream().flatMap(flow -> flow.arrivals(targets).stream()).toList();
  }

  public List<Flow> flows() {
    return flows;
  }

  public List<Arrival> arrivals() {
    return arrivals;
  }

  /** What can be said of each table by itself. */
  public List<Finding> ofEachTable(Predicate<Finding> hidden) {
    List<Finding> findings = new ArrayList<>();
    for (Flow flow : flows) {
      ConverterRules.of(flow).ifPresent(findings::add);
      findings.addAll(ChainRules.failures(flow));
      findings.addAll(TopicRules.missingTargets(flow, targets));
    }
    arrivals.forEach(arrival -> findings.addAll(of(arrival, targets, hidden)));
    return findings.stream().distinct().toList();
  }

  /** Adds what needs all the selected tables. */
  public List<Finding> ofSelectedTables(Predicate<Finding> hidden) {
    List<Finding> findings = new ArrayList<>(ofEachTable(hidden));
    findings.addAll(ChainRules.of(deployment, flows));
    findings.addAll(ViewRules.of(targets, arrivals));
    return findings.stream().distinct().toList();
  }

  /** Adds what needs the tables that are left out too. */
  public List<Finding> ofEverything(Predicate<Finding> hidden) {
    List<Finding> findings = new ArrayList<>(ofSelectedTables(hidden));
    findings.addAll(ofLists(findings));
    findings.addAll(targets.findings());
    return findings.stream().distinct().toList();
  }

  /** Compares the lists of topics, tables and columns with what exists. */
  List<Finding> ofLists(List<Finding> earlier) {
    List<Flow> leftOut =
        tables.stream()
            .filter(table -> !table.selected())
            .flatMap(table -> deployment.flowsOf(table).stream())
            .toList();
    List<Finding> findings =
        new ArrayList<>(new TopicRules(deployment, flows, leftOut, targets).findings());
    findings.addAll(CaptureRules.of(deployment.connector(), tables, earlier));
    return findings;
  }

  public static List<Finding> of(Arrival arrival, TargetSchema targets, Predicate<Finding> hidden) {
    if (arrival.flow().receiver().kind() == Receiver.Kind.KAFKA_ENGINE_RAW) {
      return List.of();
    }
    Optional<Finding> unreadable =
        ConverterRules.of(arrival.flow()).or(() -> ConverterRules.wrapped(arrival));
    if (unreadable.isPresent()) {
      return List.of(unreadable.get());
    }
    List<Finding> findings = new ArrayList<>(new NameRules(arrival).findings(hidden));
    // What else is wrong with a table whose columns are not even fed would only distract.
    if (findings.stream()
            .filter(hidden.negate())
            .noneMatch(
                finding ->
                    finding.isError() && !finding.rule().equals(Rule.SINK_COLUMN_NOT_CAPTURED.id()))
        && arrival.branches().stream().allMatch(arrival::isKnown)) {
      findings.addAll(TypeRules.of(arrival));
      List<Landing> landings = Landing.allOf(arrival, targets);
      findings.addAll(DeleteRules.of(arrival, landings));
      findings.addAll(KeyRules.of(arrival, landings));
    }
    return findings;
  }
}
