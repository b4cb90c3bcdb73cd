package io.millrace.check.rule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.millrace.check.Deployment;
import io.millrace.check.Flow;
import io.millrace.check.Receiver;
import io.millrace.check.Rule;
import io.millrace.model.Finding;
import io.millrace.model.Finding.Severity;
import io.millrace.model.Names;
import io.millrace.transform.Branch;
import io.millrace.transform.Chain;
import io.millrace.transform.StepSettings;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.step.Step;
import io.millrace.transform.step.Steps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the transforms that fail, do nothing, or are not known. */
public final class ChainRules {
  private ChainRules() {}

  public static List<Finding> failures(Flow flow) {
    Map<String, Finding> byStep = new LinkedHashMap<>();
    for (Branch branch : flow.branches()) {
      if (branch.fate() instanceof Branch.Fails failure) {
        StepSettings step = branch.lastStage().link().settings();
        String name = flow.table().name();
        Finding finding =
            branch.last().hasValue()
                ? Rule.TRANSFORM_FAILS.finding(
                    name,
                    "Transform %s fails on each %s of %s: %s."
                        .formatted(step, branch.event().label(), name, failure.reason()),
                    "correct it, or limit it to other tables with a TopicNameMatches predicate.")
                : Rule.TRANSFORM_FAILS
                    .finding(
                        "",
                        "Transform %s fails on Connect at the first null that a delete leaves: %s. Millrace skips such a record, as a sink would."
                            .formatted(step, failure.reason()),
                        "put it under a negated RecordIsTombstone predicate.")
                    .as(flow.isOurs() ? Severity.INFO : Severity.WARNING);
        byStep.merge(
            step.name(),
            finding.at(step.place()),
            (first, later) -> first.isError() || !later.isError() ? first : later);
      }
    }
    return List.copyOf(byStep.values());
  }

  public static List<Finding> of(Deployment deployment, List<Flow> flows) {
    List<Finding> findings = new ArrayList<>();
    for (Receiver receiver : deployment.receivers()) {
      Map<String, List<Branch.Stage>> stages = new HashMap<>();
      List<Flow> own = flows.stream().filter(flow -> flow.receiver().equals(receiver)).toList();
      for (Flow flow : own) {
        flow.branches()
            .forEach(
                branch ->
                    branch
                        .stages()
                        .forEach(
                            stage ->
                                stages
                                    .computeIfAbsent(keyOf(stage.link()), key -> new ArrayList<>())
                                    .add(stage)));
        findings.addAll(remarks(flow));
      }
      for (Chain.Link link : receiver.chain().links()) {
        findings.addAll(ofOptions(link));
        List<Branch.Stage> applied = stages.getOrDefault(keyOf(link), List.of());
        findings.addAll(ofMentions(link, applied));
        StepSettings predicate = link.settings().predicate();
        if (applied.isEmpty()
            && !own.isEmpty()
            && predicate != null
            && predicate.options().find("pattern").isPresent()) {
          findings.add(
              noEffect(
                  link.settings(),
                  "is never applied: its predicate %s selects no table's topic."
                      .formatted(predicate),
                  "correct the pattern, which must match a whole topic."));
        } else if (link.settings().simpleType().endsWith("Router")
            && !applied.isEmpty()
            && applied.stream()
                .allMatch(stage -> stage.before().topic().equals(stage.after().topic()))) {
          findings.add(
              noEffect(
                  link.settings(),
                  "changes no topic, such as " + applied.get(0).before().topicStem() + ".",
                  "correct the expression, which must match a whole topic."));
        } else if (link.settings().simpleType().equalsIgnoreCase("Filter") && predicate == null) {
          findings.add(
              Rule.TRANSFORM_FAILS
                  .finding(
                      "",
                      "Transform "
                          + link.settings()
                          + " has no predicate, so it drops every record.",
                      "give it one.")
                  .at(link.settings().place()));
        }
      }
    }
    return findings;
  }

  private static String keyOf(Chain.Link link) {
    return link.settings().name() + " " + link.settings().place();
  }

  private static List<Finding> ofOptions(Chain.Link link) {
    StepSettings step = link.settings();
    if (!link.isKnown()) {
      String cause =
          link.model().known()
              ? "The predicate of transform %s, %s, is not modelled, so both of its outcomes are checked."
                  .formatted(step, requireNonNull(step.predicate()).type())
              : "Transform '%s' (%s) is not modelled, so the shape after it is unknown, and column names are read as the row's."
                  .formatted(step.name(), step.type());
      return List.of(
          Rule.TRANSFORM_UNKNOWN
              .finding(
                  "", cause, "use one of the modelled classes; 'millrace run' refuses this one.")
              .at(step.place()));
    }
    List<String> known = link.model().options();
    return step.options().all().stream()
        .filter(option -> known != null && known.stream().noneMatch(option::is))
        .map(
            option ->
                noEffect(
                        step,
                        "has no option '%s'.%s"
                            .formatted(
                                option.key(),
                                Names.suggestion(option.key(), requireNonNull(known))),
                        "correct or remove it.")
                    .at(option.place()))
        .toList();
  }

  private static List<Finding> ofMentions(Chain.Link link, List<Branch.Stage> applied) {
    List<Finding> findings = new ArrayList<>();
    for (Step.Mention mention : link.model().step().mentions()) {
      List<Shape> shapes =
          applied.stream()
              .map(stage -> mention.inKey() ? stage.before().key() : stage.before().value())
              .filter(shape -> !shape.isNull())
              .toList();
      if (!shapes.isEmpty()
          && shapes.stream()
              .noneMatch(
                  shape ->
                      shape instanceof Shape.Unknown || shape.find(mention.path()).isPresent())) {
        List<String> parent = mention.path().subList(0, mention.path().size() - 1);
        String name = mention.path().get(parent.size());
        Set<String> present =
            shapes.stream()
                .flatMap(shape -> shape.find(parent).stream())
                .flatMap(
                    shape ->
                        shape instanceof Shape.Struct struct
                            ? struct.fields().keySet().stream()
                            : Stream.empty())
                .collect(toSet());
        findings.add(
            noEffect(
                    link.settings(),
                    "names '%s' in '%s', which no record has there, so that is ignored.%s"
                        .formatted(
                            String.join(".", mention.path()),
                            mention.option(),
                            Names.suggestion(name, present)),
                    "correct or remove the name.")
                .at(link.settings().options().placeOf(mention.option())));
      }
    }
    return findings;
  }

  private static List<Finding> remarks(Flow flow) {
    List<Finding> findings = new ArrayList<>();
    flow.branches().stream()
        .filter(branch -> branch.event() == Event.CREATE)
        .flatMap(branch -> branch.stages().stream())
        .forEach(
            stage -> {
              StepSettings step = stage.link().settings();
              for (Step.Remark remark : stage.link().model().step().remarks(stage.before())) {
                String cause =
                    (step.type().equals(Steps.SINK_UNWRAP)
                            ? "'" + Steps.SINK_UNWRAP + "'"
                            : "Transform " + step)
                        + " "
                        + remark.cause();
                String table = flow.table().name();
                Finding finding =
                    switch (remark.kind()) {
                      case NO_EFFECT -> Rule.OPTION_NO_EFFECT.finding("", cause, remark.fix());
                      case OUTDATED ->
                          Rule.OPTION_NO_EFFECT.finding("", cause, remark.fix()).as(Severity.INFO);
                      case WRONG_UNIT ->
                          Rule.TIME_UNIT.finding(
                              table, "In " + table + ", t" + cause.substring(1), remark.fix());
                      case NARROWS ->
                          Rule.COLUMN_TYPE.finding(
                              table, "In " + table + ", t" + cause.substring(1), remark.fix());
                      case FAILS_ON_CONNECT ->
                          Rule.TRANSFORM_FAILS
                              .finding("", cause + " Connect fails there.", remark.fix())
                              .as(flow.isOurs() ? Severity.INFO : Severity.WARNING);
                    };
                findings.add(finding.at(step.place()));
              }
            });
    return findings;
  }

  private static Finding noEffect(StepSettings step, String cause, String fix) {
    return Rule.OPTION_NO_EFFECT
        .finding("", "Transform " + step + " " + cause, fix)
        .at(step.place());
  }
}
