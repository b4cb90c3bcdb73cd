package io.millrace.transform.step;

import static java.util.Objects.requireNonNull;

import io.millrace.model.ColumnType;
import io.millrace.model.FieldType;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.shape.Unit;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Kafka's Cast.
 *
 * @param types by field; the empty name stands for the whole value
 */
record Cast(Map<String, FieldType> types) implements Step {
  private static final long MILLIS_PER_DAY = 86_400_000;

  static Cast of(Options options) {
    Option spec = options.get("spec");
    Map<String, FieldType> types = new LinkedHashMap<>();
    for (String entry : spec.list()) {
      String[] parts = entry.split("\\s*:\\s*");
      if (parts.length > 2 || (parts.length == 1 && spec.list().size() > 1)) {
        throw spec.invalid("must be written like field:type,field:type, or be one type.");
      }
      String type =
          new Option(spec.key(), parts[parts.length - 1], spec.place())
              .choice("int8", "int16", "int32", "int64", "float32", "float64", "boolean", "string");
      types.put(
          parts.length == 1 ? "" : parts[0], FieldType.valueOf(type.toUpperCase(Locale.ROOT)));
    }
    return new Cast(types);
  }

  @Override
  public Optional<Message> apply(Message message) {
    FieldType whole = types.get("");
    if (whole != null) {
      return Fields.replace(
          message, shape -> shape.isNull() ? shape : cast("the value", shape, whole, message));
    }
    return Fields.rebuild(
        message,
        struct ->
            Fields.edit(
                struct,
                types.keySet(),
                message,
                (name, field) -> cast(name, field, requireNonNull(types.get(name)), message)));
  }

  @Override
  public List<Mention> mentions() {
    return types.containsKey("") ? List.of() : Fields.mentions("spec", types.keySet());
  }

  @Override
  public List<Remark> remarks(Message message) {
    List<Remark> remarks = new ArrayList<>();
    types.forEach(
        (name, type) -> {
          if (message.value().find(name).orElse(Leaf.NOTHING) instanceof Leaf leaf
              && leaf.term() instanceof Term.Cell cell
              && cell.column().type().kind() == ColumnType.Kind.INTEGER
              && type.isInteger()
              && cell.column().type().bits() + (cell.column().type().unsigned() ? 1 : 0)
                  > Integer.parseInt(type.name().substring("INT".length()))
              && leaf.type().isInteger()) {
            remarks.add(
                new Remark(
                    Remark.Kind.NARROWS,
                    "casts %s from %s to %s, so a larger value wraps around."
                        .formatted(name, cell.column().type().declaration(), type.label()),
                    "cast it to a wider type."));
          }
        });
    return remarks;
  }

  private static Leaf cast(String name, Shape shape, FieldType to, Message message) {
    if (!(shape instanceof Leaf leaf)) {
      if (!shape.isNull()) {
        throw new TransformFailure(name + " has fields of its own, and cannot be cast");
      }
      return Leaf.of(to, Term.Constant.NULL).asOptional();
    }
    FieldType from = leaf.type();
    if (!leaf.isNull()
        && ((from == FieldType.BYTES && to != FieldType.STRING)
            || (from.isTemporal() && !message.schemas()))) {
      throw new TransformFailure(
          "%s is %s, and cannot be cast to %s".formatted(name, from.label(), to.label()));
    }
    Unit unit =
        to.isInteger() == from.isWhole() && !to.isFloat() && to != FieldType.BOOLEAN
            ? leaf.unit()
            : Unit.NONE;
    FieldType type = from == FieldType.OTHER && !leaf.isNull() ? FieldType.OTHER : to;
    return leaf.with(
        type,
        unit,
        leaf.term().map("cast to " + to.label(), value -> convert(name, value, from, to)));
  }

  private static Object convert(String name, Object value, FieldType from, FieldType to) {
    if (to == FieldType.STRING) {
      return text(value, from);
    } else if (value instanceof String text) {
      return parse(name, text, to);
    }
    Number number =
        value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : (Number) value;
    return switch (to) {
      case INT8 -> (long) number.byteValue();
      case INT16 -> (long) number.shortValue();
      case INT32 -> (long) number.intValue();
      case INT64 -> number.longValue();
      case FLOAT32 -> (double) number.floatValue();
      case FLOAT64 -> number.doubleValue();
      default -> number.longValue() != 0;
    };
  }

  static Object parse(String name, String text, FieldType to) {
    try {
      return switch (to) {
        case INT8 -> (long) Byte.parseByte(text);
        case INT16 -> (long) Short.parseShort(text);
        case INT32 -> (long) Integer.parseInt(text);
        case INT64 -> Long.parseLong(text);
        case FLOAT32 -> (double) Float.parseFloat(text);
        case FLOAT64 -> Double.parseDouble(text);
        case DECIMAL -> new BigDecimal(text);
        case BOOLEAN -> Boolean.parseBoolean(text);
        default -> text;
      };
    } catch (NumberFormatException e) {
      throw new TransformFailure("'%s' in %s is no %s".formatted(text, name, to.label()));
    }
  }

  /**
   * A time's form depends on its value and not on its type. Connect uses the worker's zone, and
   * this UTC.
   */
  private static String text(Object value, FieldType from) {
    if (from.isTemporal()) {
      long millis = from == FieldType.DATE ? (Long) value * MILLIS_PER_DAY : (Long) value;
      String clock = "HH:mm:ss.SSS'Z'";
      String pattern =
          millis < MILLIS_PER_DAY
              ? clock
              : millis % MILLIS_PER_DAY == 0 ? "yyyy-MM-dd" : "yyyy-MM-dd'T'" + clock;
      return TimestampConverter.formatOf(pattern).format(millis);
    } else if (from == FieldType.FLOAT32) {
      return Float.toString(((Double) value).floatValue());
    }
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value.toString();
  }
}
