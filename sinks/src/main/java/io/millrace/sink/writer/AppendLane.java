package io.millrace.sink.writer;

import static java.util.stream.Collectors.toSet;

import io.millrace.model.DeadLetter;
import io.millrace.model.Delivery;
import io.millrace.model.Delivery.Slot;
import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.model.Records;
import io.millrace.model.TargetType;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.RecordEncoder;
import io.millrace.sink.encode.RowBinary;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The buffered records of one {@link Delivery}. */
final class AppendLane {
  /** The table is no longer as the rules saw it. */
  static final String TARGET_CHANGED = "target-changed";

  private final String sourceTable;
  private final Delivery delivery;
  private final RecordEncoder encoder;
  private final List<String> columns;
  private final byte[] header;
  private InsertBody buffer;

  AppendLane(String sourceTable, Delivery delivery) {
    this.sourceTable = sourceTable;
    this.delivery = delivery;
    encoder = new RecordEncoder(sourceTable, delivery);
    columns = delivery.columns().stream().map(Slot::name).toList();
    header = RowBinary.header(columns, encoder.types());
    buffer = new InsertBody(header);
  }

  void add(Records records, @Nullable Consumer<DeadLetter> rejected) {
    encoder.encode(records, buffer.tail(), rejected);
  }

  int bufferedBytes() {
    return buffer.size();
  }

  /** Empties the buffer into an insert that any thread can run, and run again. */
  Runnable takeInsert(ClickHouse clickHouse) {
    InsertBody body = buffer;
    buffer = new InsertBody(header);
    String table = Sql.table(delivery.database(), delivery.table());
    boolean defaults =
        delivery.columns().stream().anyMatch(slot -> RecordEncoder.takesDefault(slot, delivery));
    String into =
        defaults ? table + " (" + Sql.names(columns) + ") " + selectWithDefaults() : table;
    return () -> {
      try {
        if (defaults) {
          requireUnchanged(clickHouse);
        }
        clickHouse.insert(into, defaults ? List.of() : columns, body::writeTo);
      } catch (PipelineStop refusal) {
        Finding why = refusal.findings().get(0);
        boolean changed =
            why.rule().equals("target-differs") || why.rule().equals("target-missing");
        throw new PipelineStop(
            changed ? TARGET_CHANGED : why.rule(),
            sourceTable,
            "Cannot write to " + delivery.database() + "." + delivery.table() + ". " + why.cause(),
            changed ? "run 'millrace check PIPELINE', and correct what it finds." : why.fix());
      }
    };
  }

  /** ClickHouse compares a header with the table, but casts what a SELECT gives it. */
  private void requireUnchanged(ClickHouse clickHouse) {
    Set<List<String>> actual =
        clickHouse
            .query(
                "SELECT name, type FROM system.columns WHERE database = %s AND table = %s"
                    .formatted(Sql.text(delivery.database()), Sql.text(delivery.table())))
            .stream()
            .map(row -> comparable(row.get(0), row.get(1)))
            .collect(toSet());
    for (Slot slot : delivery.columns()) {
      if (!actual.contains(comparable(slot.name(), slot.type()))) {
        throw new PipelineStop(
            "target-differs", sourceTable, "Column " + slot.name() + " has changed.", "");
      }
    }
  }

  /** The rules read types from the table's statement, which spaces and quotes them otherwise. */
  private static List<String> comparable(String column, String type) {
    return List.of(column, type.replaceAll("[\\s`]", ""));
  }

  /**
   * The binary format that can ask for a DEFAULT has no header, so a changed type would garble it.
   */
  private String selectWithDefaults() {
    List<String> values = new ArrayList<>();
    List<String> structure = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      Slot slot = delivery.columns().get(index);
      String name = Sql.name(slot.name());
      // ClickHouse itself replaces the nulls that a column cannot hold.
      boolean replaced =
          RecordEncoder.takesDefault(slot, delivery) && TargetType.parse(slot.type()).nullable();
      values.add(
          replaced
              ? "ifNull(%s, CAST(%s, %s))"
                  .formatted(name, slot.defaultExpression(), Sql.text(slot.type()))
              : name);
      structure.add(name + " " + encoder.types().get(index));
    }
    return "SELECT "
        + String.join(", ", values)
        + " FROM input("
        + Sql.text(String.join(", ", structure))
        + ")";
  }
}
