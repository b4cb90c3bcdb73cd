package io.millrace.sink.encode;

import static java.util.stream.Collectors.joining;

import io.millrace.model.ByteWriter;
import io.millrace.model.DeadLetter;
import io.millrace.model.Delivery;
import io.millrace.model.Delivery.Feed;
import io.millrace.model.Delivery.Slot;
import io.millrace.model.FieldType;
import io.millrace.model.Finding;
import io.millrace.model.Json;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Records;
import io.millrace.model.TargetType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as rows of the user's table, and treats nulls as ClickHouse's sink connector does.
 */
public final class RecordEncoder {
  private static final int MAX_SHOWN = 80;

  private final String sourceTable;
  private final Delivery delivery;
  private final List<String> types = new ArrayList<>();

  /** Per shape and column. Unlike others, these read the mark of a null too. */
  private final FieldEncoder[][] encoders;

  public RecordEncoder(String sourceTable, Delivery delivery) {
    this.sourceTable = sourceTable;
    this.delivery = delivery;
    encoders = new FieldEncoder[delivery.shapes().size()][delivery.columns().size()];
    for (int column = 0; column < delivery.columns().size(); column++) {
      Slot slot = delivery.columns().get(column);
      TargetType type = TargetType.parse(slot.type());
      if (takesDefault(slot, delivery)) {
        type = type.orNull();
      }
      types.add(takesDefault(slot, delivery) ? type.toString() : slot.type());
      for (int shape = 0; shape < encoders.length; shape++) {
        encoders[shape][column] = encoderOf(delivery.shapes().get(shape).get(column), type, slot);
      }
    }
  }

  /** Whether a null is sent as such, for ClickHouse to put the column's DEFAULT in its place. */
  public static boolean takesDefault(Slot slot, Delivery delivery) {
    TargetType type = TargetType.parse(slot.type());
    return slot.defaultExpression() != null
        && !slot.defaultExpression().equalsIgnoreCase("NULL")
        && (delivery.schemas() || !type.nullable())
        && type.family() != TargetType.Family.TUPLE
        && type.family() != TargetType.Family.JSON;
  }

  /** The types that are sent. */
  public List<String> types() {
    return types;
  }

  /**
   * @param rejected takes the records that do not fit; null if they stop the job
   */
  public void encode(Records records, ByteWriter out, @Nullable Consumer<DeadLetter> rejected) {
    Records.Cursor in = records.cursor();
    for (int left = records.count(); left > 0; left--) {
      int shape = in.nextShape();
      FieldEncoder[] columns = encoders[shape];
      int mark = out.size();
      int column = 0;
      try {
        for (; column < columns.length; column++) {
          columns[column].write(in, out);
        }
      } catch (FieldEncoder.Misfit misfit) {
        out.truncate(mark);
        PipelineStop stop =
            stop(
                delivery.columns().get(column),
                records.origin(),
                String.valueOf(misfit.getMessage()));
        if (rejected == null) {
          throw stop;
        }
        rejected.accept(
            new DeadLetter(
                records.origin(),
                DeadLetter.positionIn(records.positions(), in.transaction()),
                valuesOf(in, shape),
                stop.findings().get(0)));
      }
    }
  }

  /** Reads the record again, to its end. */
  private String valuesOf(Records.Cursor in, int shape) {
    in.rewind();
    StringJoiner values = new StringJoiner(",", "{", "}");
    for (int column = 0; column < delivery.columns().size(); column++) {
      values.add(
          Json.write(delivery.columns().get(column).name())
              + ":"
              + valueOf(delivery.shapes().get(shape).get(column), in));
    }
    return values.toString();
  }

  private static String valueOf(Feed feed, Records.Cursor in) {
    FieldType type = feed.type();
    if (type == null) {
      return feed.elements().isEmpty()
          ? "null"
          : feed.elements().stream()
              .map(element -> valueOf(element, in))
              .collect(joining(",", "[", "]"));
    }
    return in.nextIsNull() ? "null" : Json.write(TextFields.textOf(type, in));
  }

  private FieldEncoder encoderOf(Feed feed, TargetType type, Slot slot) {
    byte[] nothing = nothingOf(type);
    FieldType field = feed.type();
    if (field == null && feed.elements().isEmpty()) {
      return (in, out) -> out.write(nothing);
    }
    if (field == null) {
      List<FieldEncoder> elements = new ArrayList<>();
      type.elements()
          .values()
          .forEach(
              element ->
                  elements.add(encoderOf(feed.elements().get(elements.size()), element, slot)));
      return (in, out) -> {
        if (type.nullable()) {
          out.writeByte(0);
        }
        elements.forEach(element -> element.write(in, out));
      };
    }
    FieldEncoder value =
        switch (type.family()) {
          case DATE, DATETIME -> TimeFields.of(field, type, slot.timeFormat(), zoneOf(type, slot));
          case INTEGER, BOOL, FLOAT, DECIMAL -> NumberFields.of(field, type);
          case STRING, FIXED_STRING, UUID, ENUM, JSON -> TextFields.of(field, type);
          case TUPLE, OTHER -> throw new IllegalArgumentException("no field can feed " + type);
        };
    boolean nullable = type.nullable();
    boolean refusesNull = !nullable && delivery.schemas();
    return (in, out) -> {
      if (!in.nextIsNull()) {
        if (nullable) {
          out.writeByte(0);
        }
        value.write(in, out);
      } else if (refusesNull) {
        throw new FieldEncoder.Misfit("NULL");
      } else {
        out.write(nothing);
      }
    };
  }

  /** Without schemas it was ClickHouse that read the text, in the column's zone. */
  private ZoneId zoneOf(TargetType type, Slot slot) {
    return delivery.schemas() || slot.timeFormat() != null
        ? ZoneOffset.UTC
        : ZoneId.of(type.zone().orElse(delivery.zone()));
  }

  /** NULL, or else the type's own default. */
  private static byte[] nothingOf(TargetType type) {
    if (type.nullable()) {
      return new byte[] {1};
    }
    ByteWriter out = new ByteWriter();
    switch (type.family()) {
      case INTEGER, FLOAT -> out.write(new byte[type.bits() / Byte.SIZE]);
      case BOOL, STRING -> out.writeByte(0);
      case DECIMAL -> out.write(new byte[Numbers.decimalWidth(type.precision())]);
      case FIXED_STRING -> out.write(new byte[type.length()]);
      case UUID -> out.write(new byte[2 * Long.BYTES]);
      case ENUM -> out.writeLow(Collections.min(type.labels().values()), type.bits() / Byte.SIZE);
      case DATE, DATETIME -> out.writeLow(0, TimeFields.widthOf(type));
      case JSON -> out.write(RowBinary.string("{}"));
      case TUPLE -> type.elements().values().forEach(element -> out.write(nothingOf(element)));
      case OTHER -> throw new IllegalArgumentException("no field can feed " + type);
    }
    return out.toArray();
  }

  private PipelineStop stop(Slot slot, Origin origin, String value) {
    String shown = value.length() > MAX_SHOWN ? value.substring(0, MAX_SHOWN) + "..." : value;
    return new PipelineStop(
        List.of(
            Finding.error(
                    "value-does-not-fit",
                    sourceTable,
                    "Column %s of %s.%s is %s, and cannot hold %s, from a row of %s on shard %s."
                        .formatted(
                            slot.name(),
                            delivery.database(),
                            delivery.table(),
                            slot.type(),
                            shown,
                            sourceTable,
                            origin.shard()),
                    "give the column a type that holds it, or change the transforms, and run again.")
                .about(List.of(slot.name()))));
  }
}
