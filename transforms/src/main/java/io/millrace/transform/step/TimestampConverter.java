package io.millrace.transform.step;

import io.millrace.model.FieldType;
import io.millrace.transform.Option;
import io.millrace.transform.Options;
import io.millrace.transform.shape.Message;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.TransformFailure;
import io.millrace.transform.shape.Unit;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/**
 * Kafka's TimestampConverter. It goes through milliseconds, and knows none of Debezium's units.
 *
 * @param field empty for the whole value
 */
record TimestampConverter(String field, String target, Optional<String> pattern, TimeUnit precision)
    implements Step {
  private static final long MILLIS_PER_DAY = 86_400_000;

  static TimestampConverter of(Options options) {
    String target =
        options.get("target.type").choice("string", "unix", "Date", "Time", "Timestamp");
    Optional<Option> format =
        target.equals("string") ? Optional.of(options.get("format")) : options.find("format");
    format.ifPresent(TimestampConverter::check);
    String precision =
        options.choice("unix.precision", "milliseconds", "seconds", "microseconds", "nanoseconds");
    return new TimestampConverter(
        options.text("field", ""),
        target,
        format.map(Option::value),
        TimeUnit.valueOf(precision.toUpperCase(Locale.ROOT)));
  }

  static void check(Option format) {
    try {
      formatOf(format.value());
    } catch (IllegalArgumentException e) {
      throw format.invalid("is no pattern of SimpleDateFormat: " + e.getMessage() + ".");
    }
  }

  static SimpleDateFormat formatOf(String pattern) {
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
    format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    return format;
  }

  @Override
  public Optional<Message> apply(Message message) {
    return Fields.replace(
        message,
        shape -> {
          if (shape.equals(Leaf.NOTHING)) {
            return shape;
          } else if (field.isEmpty()) {
            return convert(shape, message);
          }
          Shape.Struct struct =
              shape instanceof Shape.Struct maybeNull ? maybeNull : Fields.struct(shape);
          return Fields.edit(
              struct,
              List.of(field),
              message,
              (name, old) ->
                  struct.isNull() ? typed(old, Term.Constant.NULL) : convert(old, message));
        });
  }

  @Override
  public List<Mention> mentions() {
    return field.isEmpty() ? List.of() : Fields.mentions("field", List.of(field));
  }

  @Override
  public List<Remark> remarks(Message message) {
    if (message.value().find(field).orElse(Leaf.NOTHING) instanceof Leaf leaf
        && leaf.type() == FieldType.INT64
        && leaf.unit() != Unit.NONE
        && leaf.unit() != unit()) {
      String fix =
          leaf.unit().digits().isPresent()
              ? "set 'unix.precision' to " + leaf.unit().label().split(" ")[0] + "."
              : "set the source's 'time.precision.mode' to connect.";
      return List.of(
          new Remark(
              Remark.Kind.WRONG_UNIT,
              "reads %s as %s, but it is %s, so every time comes out wrong."
                  .formatted(field, unit().label(), leaf.unit().label()),
              fix));
    }
    return List.of();
  }

  private Leaf convert(Shape shape, Message message) {
    if (shape.isNull() && !message.schemas()) {
      return Leaf.NOTHING;
    }
    if (!(shape instanceof Leaf leaf)
        || !(leaf.type().isTemporal()
            || leaf.type() == FieldType.INT64
            || leaf.type() == FieldType.STRING
            || leaf.type() == FieldType.OTHER)) {
      throw new TransformFailure(
          "it takes text, int64 or Connect's own times, and %s is %s"
              .formatted(
                  field.isEmpty() ? "the value" : field,
                  shape instanceof Leaf other ? other.label() : "a struct"));
    }
    if (leaf.type() == FieldType.STRING && pattern.isEmpty() && !leaf.isNull()) {
      throw new TransformFailure("it has no 'format' to read " + field + " with");
    }
    SimpleDateFormat format = formatOf(pattern.orElse(""));
    return leaf.type() == FieldType.OTHER
        ? leaf
        : typed(
            leaf,
            leaf.term()
                .map(
                    "converted to " + target,
                    value -> fromMillis(toMillis(value, leaf.type(), format), format)));
  }

  private Leaf typed(Shape old, Term term) {
    Leaf leaf = old instanceof Leaf one ? one : Leaf.NOTHING;
    return switch (target) {
      case "string" -> leaf.with(FieldType.STRING, Unit.NONE, term);
      case "unix" -> leaf.with(FieldType.INT64, unit(), term);
      case "Date" -> leaf.with(FieldType.DATE, Unit.DAYS, term);
      case "Time" -> leaf.with(FieldType.TIME, Unit.MILLIS_OF_DAY, term);
      default -> leaf.with(FieldType.TIMESTAMP, Unit.MILLIS, term);
    };
  }

  private long toMillis(Object value, FieldType type, SimpleDateFormat format) {
    if (value instanceof String text) {
      try {
        return format.parse(text).toInstant().toEpochMilli();
      } catch (ParseException e) {
        throw new TransformFailure(
            "'%s' in %s does not match the format %s".formatted(text, field, format.toPattern()));
      }
    }
    long number = (Long) value;
    return type == FieldType.INT64
        ? precision.toMillis(number)
        : type == FieldType.DATE ? number * MILLIS_PER_DAY : number;
  }

  private Object fromMillis(long millis, SimpleDateFormat format) {
    return switch (target) {
      case "string" -> format.format(millis);
      case "unix" -> precision.convert(millis, TimeUnit.MILLISECONDS);
      case "Date" -> Math.floorDiv(millis, MILLIS_PER_DAY);
      case "Time" -> Math.floorMod(millis, MILLIS_PER_DAY);
      default -> millis;
    };
  }

  private Unit unit() {
    return switch (precision) {
      case SECONDS -> Unit.SECONDS;
      case MICROSECONDS -> Unit.MICROS;
      case NANOSECONDS -> Unit.NANOS;
      default -> Unit.MILLIS;
    };
  }
}
