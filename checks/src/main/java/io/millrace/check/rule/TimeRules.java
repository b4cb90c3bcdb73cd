package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Flow;
import io.millrace.check.Rule;
import io.millrace.model.ColumnType;
import io.millrace.model.FieldType;
import io.millrace.model.Finding;
import io.millrace.model.Finding.Severity;
import io.millrace.model.TargetType;
import io.millrace.transform.debezium.Flavor;
import io.millrace.transform.shape.Shape.Leaf;
import io.millrace.transform.shape.Unit;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Compares a date or time column with its field. ClickHouse takes a plain number for its own ticks.
 */
record TimeRules(TypeRules column, Leaf leaf) {

  Optional<Finding> judge() {
    TargetType type = column.type();
    boolean days = type.family() == TargetType.Family.DATE;
    if (leaf.type().isInteger()) {
      return leaf.unit() == Unit.NONE
              || (days ? leaf.unit() == Unit.DAYS : leaf.unit().digits().orElse(-1) == type.scale())
          ? Optional.empty()
          : Optional.of(wrongUnit(days));
    } else if (leaf.type() != FieldType.STRING && !leaf.type().isTemporal()) {
      return Optional.of(column.impossible(leaf.type().label(), "give it the field's type."));
    } else if (leaf.unit() == Unit.UTC_TEXT
        && !days
        && column.arrival().flow().receiver().routes().timeFormatOf(column.column().name())
            == null) {
      return zoneless().or(this::coarser);
    }
    return coarser();
  }

  private Finding wrongUnit(boolean days) {
    TargetType type = column.type();
    String reads =
        days
            ? "days"
            : type.scale() == 0
                ? "seconds"
                : type.scale() == 3
                    ? "milliseconds"
                    : type.scale() == 6 ? "microseconds" : "ticks of 10^-" + type.scale() + " s";
    OptionalInt digits = leaf.unit().digits();
    String right =
        digits.isPresent()
            ? "DateTime64(" + digits.getAsInt() + ")"
            : leaf.unit() == Unit.DAYS ? "Date32" : "Int64";
    // In 64 bits a sink connector keeps the number, but Millrace refuses a year beyond 9999.
    Flow flow = column.arrival().flow();
    boolean lost =
        digits.isPresent()
            && flow.connector().flavor() == Flavor.VITESS
            && (type.bits() != Long.SIZE
                || (flow.isOurs() && digits.getAsInt() - type.scale() >= 3));
    return column
        .arrival()
        .finding(
            Rule.TIME_UNIT,
            column.column(),
            "is %s, which reads a number as %s, and its field is %s, so %s."
                .formatted(
                    type,
                    reads,
                    leaf.unit().label(),
                    lost ? "no value fits" : "every value is wrong"),
            "make it " + right + ", or convert the field with TimestampConverter$Value.")
        .as(lost ? Severity.ERROR : Severity.WARNING);
  }

  private Optional<Finding> zoneless() {
    Arrival arrival = column.arrival();
    return column
        .type()
        .zone()
        .or(arrival::zone)
        .filter(
            zone ->
                !arrival.hasSchemas() && !zone.matches("(?i)(etc/)?(utc|gmt|uct|zulu|universal)"))
        .map(
            zone ->
                arrival.finding(
                    Rule.TIME_UNIT,
                    column.column(),
                    "reads text as a time in %s, and its field is a time in UTC with no zone, so every value is shifted."
                        .formatted(zone),
                    "give the column's type the zone 'UTC'."));
  }

  private Optional<Finding> coarser() {
    TargetType type = column.type();
    return leaf.term()
        .cells()
        .map(cell -> cell.column().type())
        .filter(
            source ->
                source.kind() == ColumnType.Kind.DATETIME
                    || source.kind() == ColumnType.Kind.TIMESTAMP)
        .filter(
            source ->
                leaf.type() != FieldType.DATE
                    && (type.family() == TargetType.Family.DATE
                        || type.scale() < source.fractionDigits()))
        .findFirst()
        // Few mind the microseconds that Postgres keeps by default.
        .map(
            source ->
                column
                    .narrower(source)
                    .as(
                        type.family() == TargetType.Family.DATE
                            ? Severity.WARNING
                            : Severity.INFO));
  }
}
