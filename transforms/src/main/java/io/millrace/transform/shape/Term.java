package io.millrace.transform.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.Column;
import io.millrace.model.Records;
import io.millrace.model.RowImage;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a field's value comes from. Evaluated, it is a Boolean, a Long for every integer and
 * logical time, a Double for both floats, a String, a byte[] or a BigDecimal.
 */
public sealed interface Term {

  /**
   * @throws TransformFailure if the row's value cannot be converted
   */
  @Nullable Object evaluate(Change change);

  /** For the user. */
  String describe();

  default void write(Change change, Records.Builder out) {
    Object value = evaluate(change);
    if (value == null) {
      out.addNull();
    } else if (value instanceof Long whole) {
      out.addWhole(whole);
    } else if (value instanceof Boolean truth) {
      out.addWhole(truth ? 1 : 0);
    } else if (value instanceof Double real) {
      out.addReal(real);
    } else {
      byte[] bytes = value instanceof byte[] raw ? raw : value.toString().getBytes(UTF_8);
      out.addSlice(bytes, 0, bytes.length);
    }
  }

  /** The columns and metadata that it is made from. */
  default Stream<Term> roots() {
    return Stream.of(this);
  }

  default Stream<Cell> cells() {
    return roots().filter(Cell.class::isInstance).map(Cell.class::cast);
  }

  /** Whether it shows a column's whole value, in whatever form. */
  default boolean reveals(String column) {
    return this instanceof Cell cell
        ? cell.column().name().equals(column)
        : this instanceof Derived derived
            && derived.inputs().stream().anyMatch(input -> input.reveals(column));
  }

  /** Marks it as one that is meant to hide what it is made from. */
  default Term concealing() {
    return this instanceof Constant ? this : new Concealing(this);
  }

  /** Applies a function to every value but null. A constant stays one. */
  default Term map(String how, Function<Object, @Nullable Object> function) {
    if (this instanceof Constant constant) {
      Object value = constant.value();
      return value == null ? Constant.NULL : new Constant(function.apply(value));
    }
    return new Derived(
        describe() + ", " + how,
        List.of(this),
        change -> {
          Object value = evaluate(change);
          return value == null ? null : function.apply(value);
        });
  }

  /** The same for every record of its kind. */
  record Constant(@Nullable Object value) implements Term {
    public static final Constant NULL = new Constant(null);

    @Override
    public @Nullable Object evaluate(Change change) {
      return value;
    }

    @Override
    public String describe() {
      return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
  }

  /** Computed from others, which is the only path that boxes a value. */
  record Derived(String describe, List<Term> inputs, Function<Change, @Nullable Object> function)
      implements Term {
    @Override
    public @Nullable Object evaluate(Change change) {
      return function.apply(change);
    }

    @Override
    public Stream<Term> roots() {
      return inputs.stream().flatMap(Term::roots);
    }
  }

  /** A mask, or a value that is cut short. */
  record Concealing(Term result) implements Term {
    @Override
    public @Nullable Object evaluate(Change change) {
      return result.evaluate(change);
    }

    @Override
    public String describe() {
      return result.describe();
    }

    @Override
    public Stream<Term> roots() {
      return result.roots();
    }
  }

  /**
   * A column of the row before or after the change.
   *
   * @param zeroIsNull whether a zero date becomes null, and not 1970
   */
  record Cell(boolean after, int index, Column column, Reading reading, boolean zeroIsNull)
      implements Term {
    @Override
    public @Nullable Object evaluate(Change change) {
      RowImage image = imageOf(change);
      if (isNull(image)) {
        return null;
      }
      return switch (reading) {
        case TEXT -> image.text(index);
        case BYTES -> Arrays.copyOfRange(image.data(), image.start(index), image.end(index));
        case FLOAT, DOUBLE -> reading.real(image.data(), image.start(index), image.end(index));
        default -> whole(image);
      };
    }

    @Override
    public void write(Change change, Records.Builder out) {
      RowImage image = imageOf(change);
      if (isNull(image)) {
        out.addNull();
        return;
      }
      switch (reading) {
        case TEXT, BYTES -> out.addSlice(image.data(), image.start(index), image.end(index));
        case FLOAT, DOUBLE ->
            out.addReal(reading.real(image.data(), image.start(index), image.end(index)));
        default -> out.addWhole(whole(image));
      }
    }

    @Override
    public String describe() {
      return (after ? "column " : "old value of column ") + column.name();
    }

    private RowImage imageOf(Change change) {
      return after ? change.cursor().after() : change.cursor().before();
    }

    private boolean isNull(RowImage image) {
      return image.isNull(index)
          || (zeroIsNull && reading.isZeroDate(image.data(), image.start(index)));
    }

    private long whole(RowImage image) {
      try {
        return reading.isZeroDate(image.data(), image.start(index))
            ? 0
            : reading.whole(image.data(), image.start(index), image.end(index));
      } catch (NumberFormatException e) {
        throw new TransformFailure(
            "column %s holds %s, which Debezium's type for it cannot"
                .formatted(column.name(), image.text(index)));
      }
    }
  }

  /** What is known of a change beside its row. */
  enum Meta implements Term {
    COMMIT_MILLIS,
    COMMIT_MICROS,
    COMMIT_NANOS,
    NOW_MILLIS,
    NOW_MICROS,
    NOW_NANOS,
    /**
     * There is no Kafka. Microseconds rise with each record too, and are above every real offset.
     */
    OFFSET,
    SHARD,
    VGTID,
    /** Metadata that only another connector has. */
    FOREIGN;

    @Override
    public Object evaluate(Change change) {
      return switch (this) {
        case SHARD -> change.shard();
        case VGTID -> change.vgtid();
        default -> whole(change);
      };
    }

    @Override
    public void write(Change change, Records.Builder out) {
      if (this == SHARD || this == VGTID) {
        Term.super.write(change, out);
      } else {
        out.addWhole(whole(change));
      }
    }

    @Override
    public String describe() {
      return switch (this) {
        case COMMIT_MILLIS, COMMIT_MICROS, COMMIT_NANOS -> "the commit's time";
        case NOW_MILLIS, NOW_MICROS, NOW_NANOS -> "the time of processing";
        case OFFSET -> "the record's offset";
        case SHARD -> "the shard";
        case VGTID -> "the position";
        case FOREIGN -> "the connector's metadata";
      };
    }

    private long whole(Change change) {
      return switch (this) {
        case COMMIT_MILLIS -> change.cursor().commitSeconds() * 1000;
        case COMMIT_MICROS -> change.cursor().commitSeconds() * 1_000_000;
        case COMMIT_NANOS -> change.cursor().commitSeconds() * 1_000_000_000;
        case NOW_MILLIS -> change.nanos() / 1_000_000;
        case NOW_MICROS, OFFSET -> change.nanos() / 1000;
        case NOW_NANOS -> change.nanos();
        case SHARD, VGTID, FOREIGN -> throw new IllegalStateException(this + " is no number");
      };
    }
  }
}
