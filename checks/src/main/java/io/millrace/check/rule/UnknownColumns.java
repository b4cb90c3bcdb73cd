package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Rule;
import io.millrace.check.schema.TargetColumn;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import io.millrace.transform.Branch;
import io.millrace.transform.Option;
import io.millrace.transform.debezium.Flavor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what was probably meant by a column whose name no field has. */
record UnknownColumns(Arrival arrival) {
  Optional<Finding> judge(TargetColumn column, Optional<String> delimiter, List<String> fields) {
    String name = column.name();
    List<String> spare =
        fields.stream().filter(field -> arrival.target().column(field).isEmpty()).toList();
    Optional<String> near = nearMiss(name, spare);
    // A DEFAULT such as now() fills the column. A constant only stands in for a missing value, and
    // two underscores start the name of a field that an unwrap adds.
    if (column.hasDefault() && !column.isConstant() && !name.startsWith("__") && near.isEmpty()) {
      return Optional.empty();
    }
    String bare = name.replaceFirst("^_*(source[._]?)?", "");
    boolean isOtherConnectors =
        arrival.flow().connector().flavor() == Flavor.VITESS
            && name.matches("(_+|_*source[._]?).*")
            && List.of(
                    "lsn",
                    "txId",
                    "xmin",
                    "schema",
                    "file",
                    "pos",
                    "gtid",
                    "row",
                    "server_id",
                    "thread",
                    "query")
                .contains(bare);
    String hint =
        isOtherConnectors
            ? " Vitess has no source." + bare + "; its position is source.vgtid."
            : near.map(field -> " Did you mean '" + field + "'?").orElse("");
    String fix =
        near.isPresent() && !isOtherConnectors
            ? "rename the column to " + near.get() + ", or " + otherFix(name, near.get(), delimiter)
            : name.equals("__deleted")
                ? "unwrap with 'delete.tombstone.handling.mode: rewrite', which adds it."
                : name.startsWith("__") && !isOtherConnectors
                    ? "name it in the unwrap's 'add.fields', or drop the column."
                    : "drop the column. If it is meant to fill itself, make it MATERIALIZED or acknowledge this.";
    return Optional.of(
        arrival.finding(
            Rule.SINK_COLUMN_UNKNOWN,
            column,
            "has no field in the records of %s, so %s.%s"
                .formatted(arrival.table(), arrival.consequence(column), hint),
            fix));
  }

  static Optional<String> delimiterOf(Branch branch) {
    return branch.stages().stream()
        .map(stage -> stage.link().settings())
        .filter(step -> step.simpleType().equalsIgnoreCase("Flatten$Value"))
        .findFirst()
        .map(step -> step.options().exact("delimiter").map(Option::value).orElse("."));
  }

  private static String otherFix(String column, String field, Optional<String> delimiter) {
    return delimiter.stream()
        .flatMap(
            used ->
                Stream.of("_", ".", "__")
                    .filter(other -> field.replace(used, other).equals(column)))
        .findFirst()
        .map(
            other ->
                "give the Flatten 'delimiter="
                    + other
                    + "', which changes every nested field's name.")
        .orElse("the field with ReplaceField$Value.");
  }

  private static Optional<String> nearMiss(String name, List<String> fields) {
    return fields.stream()
        .filter(field -> letters(field).equals(letters(name)))
        .findFirst()
        .or(
            () ->
                fields.stream()
                    .filter(
                        field ->
                            letters(field).equals("source" + letters(name))
                                || letters(name).equals("after" + letters(field)))
                    .findFirst())
        .or(
            () ->
                Names.nearest(
                    name,
                    fields.stream()
                        .filter(field -> Names.isNearMiss(name, List.of(field)))
                        .toList()));
  }

  private static String letters(String name) {
    return name.replaceAll("[^\\p{L}\\d]", "").toLowerCase(Locale.ROOT);
  }
}
