package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Receiver;
import io.millrace.check.Rule;
import io.millrace.check.schema.TargetColumn;
import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.FieldType;
import io.millrace.model.Finding;
import io.millrace.model.Finding.Severity;
import io.millrace.model.TargetType;
import io.millrace.model.TargetType.Family;
import io.millrace.transform.shape.Shape;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Shape.Struct;
import io.millrace.transform.shape.Term;
import io.millrace.transform.shape.Unit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Compares a column's type with what feeds it.
 *
 * @param type the column's, or that of an element of it
 */
public record TypeRules(Arrival arrival, TargetColumn column, TargetType type) {

  public static List<Finding> of(Arrival arrival) {
    List<Finding> findings = new ArrayList<>();
    for (TargetColumn column : arrival.target().fieldColumns()) {
      List<Shape> fields = arrival.fieldsOf(column.name());
      if (!fields.isEmpty() && !column.type().isEmpty()) {
        TypeRules rules = new TypeRules(arrival, column, column.parsedType());
        fields.forEach(field -> findings.addAll(rules.judge(field)));
        rules.absence().ifPresent(findings::add);
      }
    }
    return findings.stream().distinct().toList();
  }

  private List<Finding> judge(Shape field) {
    Family family = type.family();
    boolean ours = arrival.flow().isOurs();
    if (ours
        && (family == Family.OTHER
            || type.elements().values().stream()
                .anyMatch(element -> element.family() == Family.OTHER))) {
      return List.of(
          misfit(
                  "which Millrace cannot write",
                  "store the field as a String, and compute this column from it.")
              .as(Severity.ERROR));
    } else if (family == Family.OTHER) {
      return collection(field).stream().toList();
    } else if (field instanceof Struct struct) {
      return judge(struct);
    } else if (!(field instanceof Leaf leaf) || leaf.type() == FieldType.OTHER) {
      return ours
          ? List.of(
              misfit("and Millrace has no value for its field", "drop the column.")
                  .as(Severity.ERROR))
          : List.of();
    } else {
      Optional<Finding> misfit =
          family == Family.DATE || family == Family.DATETIME
              ? new TimeRules(this, leaf).judge()
              : judge(leaf);
      return Stream.concat(misfit.stream(), nullability(leaf).stream()).toList();
    }
  }

  /** A JSON column's field is text too, and no sink parses that. */
  private Optional<Finding> collection(Shape field) {
    String fix =
        "store the field as a String, and compute this column from it, as with JSONExtract.";
    if (field instanceof Leaf leaf
        && leaf.type() != FieldType.OTHER
        && leaf.type() != FieldType.BYTES
        && type.name().matches("Array|Map|Tuple")) {
      return Optional.of(
          impossible(leaf.type() == FieldType.STRING ? "text" : "a single value", fix));
    }
    return field instanceof Struct && type.name().equals("Array")
        ? Optional.of(impossible("a struct", fix))
        : Optional.empty();
  }

  /** Without schemas Millrace sends a NULL as such, and has no other way to leave a value out. */
  private Optional<Finding> absence() {
    if (!arrival.flow().isOurs()
        || arrival.hasSchemas()
        || !type.nullable()
        || !column.hasDefault()) {
      return Optional.empty();
    }
    return arrival.branches().stream()
        .filter(branch -> arrival.fieldOf(branch, column.name()).isEmpty())
        .findFirst()
        .map(
            branch ->
                arrival.finding(
                    Rule.COLUMN_NULLABILITY,
                    column,
                    "is %s with a DEFAULT, and each %s lacks its field. Millrace writes NULL there, where the sink connector left it to the DEFAULT."
                        .formatted(type, branch.event().label()),
                    "remove the DEFAULT or the Nullable, or keep schemas in the converter."));
  }

  private List<Finding> judge(Struct struct) {
    if (type.family() != Family.TUPLE) {
      boolean takesJson = type.family() == Family.JSON || type.family() == Family.STRING;
      return takesJson
              && !(arrival.flow().isOurs()
                  && struct
                      .leaves()
                      .anyMatch(leaf -> leaf.type() == FieldType.OTHER && !leaf.isNull()))
          ? List.of()
          : List.of(impossible("a struct", "make it a Tuple, or add Flatten$Value."));
    }
    return type.elements().entrySet().stream()
        .flatMap(
            element ->
                struct.find(element.getKey()).filter(field -> !field.isNull()).stream()
                    .flatMap(
                        field ->
                            new TypeRules(arrival, column, element.getValue())
                                .judge(field).stream()))
        .toList();
  }

  private Optional<Finding> judge(Leaf leaf) {
    Optional<ColumnType> source = sourceOf(leaf).map(Column::type);
    return switch (type.family()) {
      case INTEGER, DECIMAL, FLOAT, BOOL -> number(leaf, source);
      case TUPLE -> Optional.of(impossible("a single value", "give it the field's type."));
      case FIXED_STRING -> new TextRules(this, leaf).fixedString();
      case UUID -> new TextRules(this, leaf).uuid();
      case ENUM ->
          source
              .filter(
                  labels ->
                      labels.kind() == ColumnType.Kind.ENUM
                          && !type.labels().keySet().containsAll(labels.labels()))
              .map(this::narrower);
      default -> Optional.empty();
    };
  }

  private Optional<Finding> number(Leaf leaf, Optional<ColumnType> source) {
    if (leaf.type() == FieldType.BYTES || leaf.unit() == Unit.BASE64 || leaf.unit() == Unit.HEX) {
      return Optional.of(
          misfit(
              "and its field is "
                  + (leaf.type() == FieldType.BYTES ? "bytes" : leaf.unit().label() + " text")
                  + ", which is no number",
              "make it a String, or have the source send text with 'decimal.handling.mode' or 'bigint.unsigned.handling.mode'."));
    }
    if (leaf.term() instanceof Term.Constant constant
        && constant.value() instanceof String text
        && !text.matches("-?[\\d.]+")) {
      boolean truth = text.matches("true|false");
      return truth && (type.family() == Family.BOOL || arrival.flow().isOurs())
          ? Optional.empty()
          : Optional.of(
              misfit(
                  "and its field is text, which is no number",
                  truth
                      ? "make it a Bool or a String, or cast the field to boolean."
                      : "make it a String."));
    }
    if (leaf.unit().digits().orElse(0) > 0
        && type.family() == Family.INTEGER
        && type.bits() < Long.SIZE) {
      return Optional.of(
          misfit("which is too small for " + leaf.unit().label(), "make it an Int64."));
    }
    return source.flatMap(
        declared ->
            switch (declared.kind()) {
              case INTEGER -> integer(declared);
              case DECIMAL ->
                  Optional.of(declared).filter(decimal -> !holds(decimal)).map(this::narrower);
              case FLOAT, DOUBLE ->
                  Optional.of(declared)
                      .filter(
                          real ->
                              type.family() != Family.FLOAT
                                  || (real.kind() == ColumnType.Kind.DOUBLE
                                      && type.bits() < Long.SIZE))
                      .map(this::narrower);
              case TEXT, JSON, SET, ENUM, TIMESTAMP -> Optional.of(narrower(declared));
              default -> Optional.empty();
            });
  }

  private Optional<Finding> integer(ColumnType declared) {
    if (declared.declaration().equals("tinyint(1)")) {
      return Optional.empty();
    }
    int bits = declared.bits() + (declared.unsigned() && !type.unsigned() ? 1 : 0);
    boolean holds =
        switch (type.family()) {
          case INTEGER -> type.bits() >= bits;
          case FLOAT -> declared.bits() <= (type.bits() == Long.SIZE ? 32 : 24);
          case DECIMAL ->
              BigInteger.TEN.pow(Math.max(0, type.precision() - type.scale())).bitLength()
                  > bits - 1;
          default -> false;
        };
    if (!holds) {
      return Optional.of(narrower(declared));
    }
    // Most signed columns, such as ids, never hold a negative number.
    return type.unsigned() && !declared.unsigned()
        ? Optional.of(
            misfit("which holds no negative " + declared.declaration(), "none, if there are none.")
                .as(Severity.INFO))
        : Optional.empty();
  }

  private boolean holds(ColumnType decimal) {
    List<Integer> sizes = decimal.sizes();
    if (sizes.size() != 2) {
      return true;
    }
    int whole = sizes.get(0) - sizes.get(1);
    return switch (type.family()) {
      case DECIMAL -> type.scale() >= sizes.get(1) && type.precision() - type.scale() >= whole;
      case FLOAT -> sizes.get(0) <= (type.bits() == Long.SIZE ? 15 : 6);
      case INTEGER -> sizes.get(1) == 0 && BigInteger.TEN.pow(whole).bitLength() < type.bits();
      default -> false;
    };
  }

  private Optional<Finding> nullability(Leaf leaf) {
    Optional<Column> source =
        leaf.term().cells().map(Term.Cell::column).filter(Column::nullable).findFirst();
    boolean takesDefault = column.hasDefault() && (arrival.hasSchemas() || !type.nullable());
    if (source.isEmpty() || (type.nullable() && !takesDefault)) {
      return Optional.empty();
    }
    boolean fails =
        arrival.hasSchemas() && arrival.flow().receiver().kind() != Receiver.Kind.KAFKA_ENGINE;
    String outcome =
        takesDefault
            ? "becomes " + column.expression()
            : fails ? "stops the writing" : "becomes the type's default";
    return Optional.of(
        arrival.finding(
            Rule.COLUMN_NULLABILITY,
            column,
            "is %s%s, and %s.%s can be NULL, which then %s."
                .formatted(
                    type,
                    takesDefault ? " with a DEFAULT" : "",
                    arrival.table(),
                    source.get().name(),
                    outcome),
            type.nullable() ? "remove the DEFAULT." : "make it Nullable."));
  }

  /** The column whose values a field has unchanged. */
  static Optional<Column> sourceOf(Leaf leaf) {
    return leaf.term() instanceof Term.Cell || leaf.type() == FieldType.DECIMAL
        ? leaf.term().cells().map(Term.Cell::column).findFirst()
        : Optional.empty();
  }

  Finding narrower(ColumnType source) {
    return misfit(
        "which cannot hold every "
            + (source.kind() == ColumnType.Kind.ENUM ? "label" : source.declaration())
            + " of its source column",
        "give it a type that can.");
  }

  Finding misfit(String why, String fix) {
    return arrival.finding(Rule.COLUMN_TYPE, column, "is " + type + ", " + why + ".", fix);
  }

  Finding impossible(String what, String fix) {
    return misfit("and its field is " + what + ", so no row can be written", fix)
        .as(Severity.ERROR);
  }
}
