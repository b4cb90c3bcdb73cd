package io.millrace.check.rule;

import static java.util.stream.Collectors.toCollection;

import io.millrace.check.Arrival;
import io.millrace.check.Deployment;
import io.millrace.check.Flow;
import io.millrace.check.Receiver;
import io.millrace.check.Routes;
import io.millrace.check.Rule;
import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.model.Finding;
import io.millrace.model.Finding.Severity;
import io.millrace.model.Names;
import io.millrace.transform.Branch;
import io.millrace.transform.Options;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the topics that are produced with those that are read, and those with tables.
 *
 * @param leftOut the flows that the tables which are not captured would have
 */
public record TopicRules(
    Deployment deployment, List<Flow> flows, List<Flow> leftOut, TargetSchema targets) {

  public static List<Finding> missingTargets(Flow flow, TargetSchema targets) {
    return flow.writes().stream()
        .filter(branch -> flow.targetOf(branch, targets).isEmpty())
        .flatMap(branch -> branch.last().fixedTopic().stream())
        .filter(flow.receiver().routes()::isCertain)
        .distinct()
        .map(topic -> missingTarget(flow, topic, targets))
        .toList();
  }

  public static Finding missingTarget(Flow flow, String topic, TargetSchema targets) {
    Routes routes = flow.receiver().routes();
    TableName wanted = flow.targetsOf(topic).get(0);
    String table = flow.table().name();
    List<String> names =
        targets.tables().stream()
            .map(target -> target.name().name())
            .filter(name -> !name.startsWith("_millrace"))
            .toList();
    String hint =
        targets.tables().stream()
            .map(TargetTable::name)
            .filter(name -> name.name().equals(wanted.name()) || name.name().equals(table))
            .findFirst()
            .map(name -> " Did you mean '" + name + "'?")
            .orElse(
                Names.isNearMiss(wanted.name(), names)
                    ? Names.suggestion(wanted.name(), names)
                    : "");
    return Rule.TOPIC_TABLE_MAPPING
        .finding(
            table,
            "The rows of %s have the topic %s and go to table %s, which does not exist, so %s.%s"
                .formatted(
                    table,
                    topic,
                    wanted,
                    routes.skipsMissingTables() ? "they are dropped" : "none can be written",
                    hint),
            flow.isOurs()
                ? "create it, give the table a 'target', or leave the table out."
                : "create it, or add " + routes.keyOf(topic) + "=TABLE to 'topic2TableMap'.")
        .at(routes.options().placeOf("topic2TableMap", "topics", "topics.regex"))
        .as(routes.skipsMissingTables() ? Severity.WARNING : Severity.ERROR);
  }

  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    deployment.receivers().forEach(receiver -> findings.addAll(of(receiver)));
    for (Flow flow : leftOut) {
      Options options = flow.receiver().routes().options();
      boolean named =
          topicsOf(Stream.of(flow), Branch::published).stream()
                  .anyMatch(options.list("topics")::contains)
              || (flow.isRead()
                  && topicsOf(Stream.of(flow), Branch::last).stream()
                      .anyMatch(flow.receiver().routes().map()::containsKey));
      // A live database may well have another pipeline's table of that name.
      Optional<TargetTable> target =
          flow.arrivals(targets).stream()
              .map(Arrival::target)
              .filter(table -> !isFed(table))
              .findFirst();
      if (named || (target.isPresent() && !targets.isLive())) {
        findings.add(notCaptured(flow, target));
      }
    }
    return findings;
  }

  private boolean isFed(TargetTable table) {
    return flows.stream()
            .flatMap(flow -> flow.arrivals(targets).stream())
            .anyMatch(arrival -> arrival.target().equals(table))
        || targets.views().stream().anyMatch(view -> view.to().mayBe(table.name()));
  }

  private List<Finding> of(Receiver receiver) {
    Routes routes = receiver.routes();
    List<Flow> all =
        Stream.concat(flows.stream(), leftOut.stream())
            .filter(flow -> flow.receiver().equals(receiver))
            .toList();
    List<Finding> findings = new ArrayList<>();
    routes
        .malformed()
        .forEach(
            entry ->
                findings.add(
                    Rule.OPTION_NO_EFFECT
                        .finding(
                            "",
                            "The sink ignores '" + entry + "' in its map of topics.",
                            "write it as topic=table.")
                        .at(routes.mapOption().orElseThrow().place())));
    // Where a row, the clock or an unknown transform names topics, any may be produced. A transform
    // that fails has its own finding.
    if (all.stream()
        .flatMap(flow -> flow.branches().stream())
        .anyMatch(
            branch ->
                branch.last().fixedTopic().isEmpty()
                    || branch.last().value() instanceof Shape.Unknown
                    || (branch.fate() instanceof Branch.Fails && branch.last().hasValue()))) {
      return findings;
    }
    Set<String> produced = topicsOf(all.stream(), Branch::published);
    List<String> unproduced =
        routes.options().list("topics").stream()
            .filter(topic -> !produced.contains(topic) && !deployment.connector().ownsTopic(topic))
            .toList();
    unproduced.forEach(
        topic ->
            findings.add(
                unproduced(receiver, topic, produced).at(routes.options().placeOf("topics"))));
    routes
        .options()
        .find("topics.regex")
        .filter(regex -> !produced.isEmpty() && produced.stream().noneMatch(routes::reads))
        .ifPresent(
            regex ->
                findings.add(
                    Rule.TOPIC_TABLE_MAPPING
                        .finding(
                            "",
                            "'topics.regex' matches none of the topics, such as %s, so the sink reads nothing."
                                .formatted(produced.iterator().next()),
                            "correct it; it must match a whole topic.")
                        .at(regex.place())));
    Set<String> arriving =
        topicsOf(all.stream().filter(Flow::isRead), Branch::last).stream()
            .map(routes::keyOf)
            .collect(toCollection(TreeSet::new));
    routes
        .map()
        .forEach(
            (topic, table) -> {
              if (!arriving.contains(topic)
                  && !unproduced.contains(topic)
                  && !(routes.options().find("topics.regex").isPresent()
                      && routes.reads(topic)
                      && isForeign(topic))
                  && !deployment.connector().ownsTopic(topic)) {
                String why =
                    produced.contains(topic) && !routes.reads(topic)
                        ? "the sink does not read that topic."
                        : "no record has that topic after the transforms."
                            + Names.suggestion(topic, arriving);
                findings.add(
                    Rule.TOPIC_TABLE_MAPPING
                        .finding(
                            "",
                            "Nothing reaches table %s from %s: %s".formatted(table, topic, why),
                            "correct the entry, or the sink's topics.")
                        .at(routes.mapOption().orElseThrow().place()));
              }
            });
    return findings;
  }

  private Finding unproduced(Receiver receiver, String topic, Set<String> produced) {
    if (!isForeign(topic)) {
      return Rule.TOPIC_TABLE_MAPPING.finding(
          "",
          "Nothing produces the topic %s, so what reads it stays empty.%s"
              .formatted(topic, Names.suggestion(topic, produced)),
          "correct the topic, or the source's prefix and routers.");
    }
    return receiver.kind() == Receiver.Kind.MILLRACE
        ? Rule.TOPIC_TABLE_MAPPING
            .finding(
                "",
                "The topic "
                    + topic
                    + " is another producer's, and Millrace reads no Kafka, so its records do not arrive.",
                "keep a sink connector for it, and remove it here.")
            .as(Severity.WARNING)
        : Rule.TOPIC_TABLE_MAPPING
            .finding(
                "",
                "The topic " + topic + " is taken to be another producer's, and is not checked.",
                "none, if it is.")
            .as(Severity.INFO);
  }

  /**
   * Whether a topic that the source does not produce is another producer's. It is more likely a
   * mistake if it has the source's prefix, or resembles a topic that nothing reads.
   */
  private boolean isForeign(String topic) {
    Set<String> read = topicsOf(flows.stream().filter(Flow::isRead), Branch::published);
    List<String> unread =
        topicsOf(flows.stream(), Branch::published).stream()
            .filter(own -> !read.contains(own))
            .toList();
    Connector connector = deployment.connector();
    return !read.isEmpty()
        && !topic.startsWith(connector.prefix() + connector.options().text("topic.delimiter", "."))
        && !Names.isNearMiss(topic, unread)
        && unread.stream().noneMatch(own -> lastPartOf(own).equalsIgnoreCase(lastPartOf(topic)));
  }

  private static String lastPartOf(String topic) {
    return topic.substring(topic.lastIndexOf('.') + 1);
  }

  private Finding notCaptured(Flow flow, Optional<TargetTable> target) {
    KnownTable table = flow.table();
    Options source = deployment.connector().options();
    String fix =
        !deployment.connector().captures(table.layout().keyspace(), table.name())
            ? "have the table lists at %s take in %s"
                .formatted(
                    source.placeOf(Connector.TABLE_LISTS.toArray(String[]::new)),
                    table.qualifiedName())
            : "add it to 'tables', or take it out of 'exclude-tables'";
    return Rule.SINK_TABLE_NOT_CAPTURED
        .finding(
            table.name(),
            "%s waits for table %s, which the source leaves out, so it gets no rows."
                .formatted(
                    target.map(found -> "Table " + found.name()).orElse("The sink"), table.name()),
            fix + ". Or remove it from the sink.")
        .at(
            target
                .map(TargetTable::place)
                .orElse(flow.receiver().routes().options().placeOf("topics", "topic2TableMap")));
  }

  private static Set<String> topicsOf(
      Stream<Flow> flows, Function<Branch, @Nullable Message> point) {
    return flows
        .flatMap(flow -> flow.branches().stream())
        .flatMap(branch -> Stream.ofNullable(point.apply(branch)))
        .map(Message::topicStem)
        .collect(toCollection(TreeSet::new));
  }
}
