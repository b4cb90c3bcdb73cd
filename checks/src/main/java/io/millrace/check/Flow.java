package io.millrace.check;

import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.model.Column;
import io.millrace.transform.Branch;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.shape.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One table's records on their way to one receiver. */
public record Flow(
    Connector connector, Receiver receiver, KnownTable table, List<Branch> branches) {

  public List<Branch> writes() {
    return branches.stream().filter(Branch::writes).toList();
  }

  /** Whether the receiver reads any of its topics. */
  public boolean isRead() {
    // What the source's own transforms drop has no topic to be read.
    List<Branch> published =
        branches.stream().filter(branch -> branch.published() != null).toList();
    return published.isEmpty()
        || published.stream().anyMatch(branch -> !(branch.fate() instanceof Branch.Unread));
  }

  public List<TableName> targetsOf(String topic) {
    return receiver
        .routes()
        .targetsOf(topic, connector.topicOf(table.layout().keyspace(), table.name()), table.name());
  }

  /**
   * The table that a branch writes to, if it exists. Where a row or the clock decides, it is one
   * that the records may go to.
   */
  public Optional<TargetTable> targetOf(Branch branch, TargetSchema targets) {
    Message last = branch.last();
    List<TableName> names = new ArrayList<>(targetsOf(last.topicStem()));
    if (last.fixedTopic().isEmpty()) {
      receiver.routes().map().keySet().stream()
          .filter(topic -> topic.contains(last.topicStem()))
          .forEach(topic -> names.addAll(targetsOf(topic)));
      names.add(new TableName(names.get(0).database(), table.name()));
    }
    return names.stream().flatMap(name -> targets.find(name).stream()).findFirst();
  }

  public List<Arrival> arrivals(TargetSchema targets) {
    Map<TableName, List<Branch>> byTarget = new LinkedHashMap<>();
    writes()
        .forEach(
            branch ->
                targetOf(branch, targets)
                    .ifPresent(
                        target ->
                            byTarget
                                .computeIfAbsent(target.name(), name -> new ArrayList<>())
                                .add(branch)));
    return byTarget.entrySet().stream()
        .map(
            entry ->
                new Arrival(
                    this,
                    targets.find(entry.getKey()).orElseThrow(),
                    entry.getValue(),
                    targets.zone()))
        .toList();
  }

  /** The branches as they would be if the source left out no column. */
  public List<Branch> withAllColumns() {
    return receiver.chain().follow(connector.messagesOfAllColumns(table.layout()));
  }

  public List<String> capturedColumns() {
    return connector.capturedColumns(table.layout()).stream().map(Column::name).toList();
  }

  public boolean isOurs() {
    return receiver.kind() == Receiver.Kind.MILLRACE;
  }
}
