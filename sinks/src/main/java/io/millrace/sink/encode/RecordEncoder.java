package io.millrace.sink.encode;

import io.millrace.model.ByteWriter;
import io.millrace.model.Delivery;
import io.millrace.model.Delivery.Feed;
import io.millrace.model.Delivery.Slot;
import io.millrace.model.FieldType;
import io.millrace.model.Finding;
import io.millrace.model.Origin;
import io.millrace.model.PipelineStop;
import io.millrace.model.Records;
import io.millrace.model.TargetType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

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

  public void encode(Records records, ByteWriter out) {
    Records.Cursor in = records.cursor();
    for (int left = records.count(); left > 0; left--) {
      FieldEncoder[] columns = encoders[in.nextShape()];
      for (int column = 0; column < columns.length; column++) {
        try {
          columns[column].write(in, out);
        } catch (FieldEncoder.Misfit misfit) {
          throw stop(
              delivery.columns().get(column),
              records.origin(),
              String.valueOf(misfit.getMessage()));
        }
      }
    }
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
