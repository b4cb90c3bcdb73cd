package io.millrace.check;

import io.millrace.check.schema.KnownTable;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.transform.Options;
import io.millrace.transform.debezium.Connector;
import io.millrace.transform.shape.Event;
import io.millrace.transform.shape.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A source connector and all that reads from it, or a pipeline that stands for them. For one
 * thread.
 */
public record Deployment(Connector connector, List<Receiver> receivers) {

  /**
   * The sink connectors, and the Kafka tables among the targets. With neither, the sink is unknown.
   */
  public static Deployment ofConnectors(
      Connector source, List<Options> sinks, TargetSchema targets) {
    List<Receiver> receivers = new ArrayList<>();
    sinks.forEach(sink -> receivers.add(Receiver.ofConnector(source, sink)));
    targets.tables().stream()
        .filter(TargetTable::readsKafka)
        .forEach(table -> receivers.add(Receiver.ofKafkaTable(source, table)));
    if (receivers.isEmpty()) {
      receivers.add(Receiver.ofConnector(source, Options.none(source.options().place())));
    }
    return new Deployment(source, receivers);
  }

  public List<Flow> flowsOf(KnownTable table) {
    Map<Event, Message> messages = connector.messagesOf(table.layout());
    return receivers.stream()
        .map(receiver -> new Flow(connector, receiver, table, receiver.chain().follow(messages)))
        .toList();
  }
}
