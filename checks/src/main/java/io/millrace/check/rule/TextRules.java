package io.millrace.check.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.FieldType;
import io.millrace.model.Finding;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.Unit;
import java.util.Optional;

/** Compares a UUID or FixedString column with the length of its field. */
record TextRules(TypeRules column, Leaf leaf) {
  private static final int UUID_DIGITS = 32;
  private static final long UNBOUNDED = Integer.MAX_VALUE;

  Optional<Finding> uuid() {
    String fix = "make it a String, and compute the UUID from that in a MATERIALIZED column.";
    if (leaf.unit() == Unit.BASE64) {
      return Optional.of(column.impossible("Base64 text", fix));
    } else if (leaf.type() != FieldType.STRING && leaf.type() != FieldType.BYTES) {
      return Optional.of(column.impossible(leaf.type().label(), "give it the field's type."));
    } else if (leaf.unit() == Unit.HEX) {
      // ClickHouse reads a UUID that has no dashes, and Java does not.
      return column.arrival().hasSchemas() || column.arrival().flow().isOurs()
          ? Optional.of(column.impossible("hexadecimal text with no dashes", fix))
          : Optional.empty();
    }
    return source()
        .filter(source -> longest(source) < UUID_DIGITS)
        .map(
            source ->
                column.impossible(
                    leaf.type() == FieldType.BYTES
                        ? "bytes, and not a UUID's text"
                        : "text that is too short for a UUID",
                    fix));
  }

  Optional<Finding> fixedString() {
    return source()
        .filter(source -> longest(source) > column.type().length())
        .map(
            source ->
                // MySQL pads every BINARY to its whole length.
                source.name().equals("binary")
                    ? column.impossible(
                        (leaf.unit() == Unit.NONE ? "" : leaf.unit().label() + " text of ")
                            + longest(source)
                            + " bytes",
                        "make it a String"
                            + (leaf.unit() == Unit.NONE
                                ? "."
                                : ", and decode that in a MATERIALIZED column."))
                    : column.narrower(source));
  }

  private Optional<ColumnType> source() {
    boolean encoded = leaf.unit() == Unit.BASE64 || leaf.unit() == Unit.HEX;
    return (encoded
            ? leaf.term().cells().map(Term.Cell::column).findFirst()
            : TypeRules.sourceOf(leaf))
        .map(Column::type)
        .filter(
            type ->
                switch (type.kind()) {
                  case TEXT, BINARY, JSON, ENUM -> true;
                  default -> false;
                });
  }

  /**
   * A character counts as one byte, since codes and ids, for which FixedString is chosen, are
   * ASCII.
   */
  private long longest(ColumnType source) {
    long length =
        source.kind() == ColumnType.Kind.ENUM
            ? source.labels().stream()
                .mapToInt(label -> label.getBytes(UTF_8).length)
                .max()
                .orElse(0)
            : !source.sizes().isEmpty()
                ? source.sizes().get(0)
                : source.name().matches("char|binary") ? 1 : UNBOUNDED;
    return switch (leaf.unit()) {
      case BASE64 -> (length + 2) / 3 * 4;
      case HEX -> length * 2;
      default -> length;
    };
  }
}
