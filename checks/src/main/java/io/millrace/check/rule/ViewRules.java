package io.millrace.check.rule;

import io.millrace.check.Arrival;
import io.millrace.check.Rule;
import io.millrace.check.schema.TableName;
import io.millrace.check.schema.TargetColumn;
import io.millrace.check.schema.TargetSchema;
import io.millrace.check.schema.TargetTable;
import io.millrace.check.schema.TargetView;
import io.millrace.check.schema.TargetView.Output;
import io.millrace.model.Finding;
import io.millrace.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Compares each materialized view with the table that it writes to. */
public final class ViewRules {
  private ViewRules() {}

  /** Of a live server only the views that read what the pipeline writes are its concern. */
  public static List<Finding> of(TargetSchema targets, List<Arrival> arrivals) {
    List<Finding> findings = new ArrayList<>();
    for (TargetView view : targets.views()) {
      TableName from = view.from();
      Optional<String> table =
          arrivals.stream()
              .filter(arrival -> from != null && arrival.target().name().mayBe(from))
              .map(Arrival::table)
              .findFirst();
      if (table.isPresent() || !targets.isLive()) {
        targets
            .find(view.to())
            .ifPresent(
                to ->
                    outputsOf(view, targets)
                        .ifPresent(
                            outputs ->
                                findings.addAll(
                                    view.refreshable()
                                        ? byPosition(view, outputs, to, table.orElse(""))
                                        : byName(view, outputs, to, table.orElse("")))));
      }
    }
    return findings;
  }

  /** With "*" spelled out, if it can be. */
  private static Optional<List<Output>> outputsOf(TargetView view, TargetSchema targets) {
    Optional<TargetTable> from = Optional.ofNullable(view.from()).flatMap(targets::find);
    List<Output> outputs = new ArrayList<>();
    for (Output output : view.outputs()) {
      List<String> words = output.references();
      if (!output.name().equals("*")) {
        outputs.add(output);
      } else if (from.isPresent()
          && words.stream().noneMatch(word -> word.matches("(?i)columns|apply|replace"))) {
        from.get().fieldColumns().stream()
            .map(TargetColumn::name)
            .filter(name -> !words.contains(name))
            .forEach(name -> outputs.add(Output.ofColumn(name, output.place())));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(outputs);
  }

  private static List<Finding> byName(
      TargetView view, List<Output> outputs, TargetTable to, String table) {
    List<String> names = outputs.stream().map(Output::name).toList();
    List<String> unfilled =
        to.columns().stream()
            .filter(column -> column.kind().isEmpty() && !names.contains(column.name()))
            .map(TargetColumn::name)
            .toList();
    List<Finding> findings = new ArrayList<>();
    for (Output output : outputs) {
      // An alias that only serves other expressions is meant to be dropped.
      boolean helper =
          !output.references().contains(output.name())
              && outputs.stream().anyMatch(other -> other.references().contains(output.name()));
      if (to.column(output.name()).isEmpty() && !helper) {
        findings.add(
            Rule.MV_COLUMN_MATCH
                .finding(
                    table,
                    "View %s selects %s, and %s has no column of that name, so the value is dropped.%s"
                        .formatted(
                            view.name(),
                            output.name(),
                            to.name(),
                            Names.suggestion(output.name(), unfilled)),
                    "name it with AS, or add the column.")
                .at(output.place())
                .about(List.of(output.name())));
      }
    }
    if (findings.isEmpty() && !unfilled.isEmpty()) {
      findings.add(
          Rule.MV_COLUMN_MATCH
              .finding(
                  table,
                  "View %s selects nothing called %s, so that fills with its default in %s."
                      .formatted(view.name(), String.join(", ", unfilled), to.name()),
                  "select it, or give the column a DEFAULT to say that this is meant.")
              .at(view.place())
              .about(unfilled));
    }
    return findings;
  }

  private static List<Finding> byPosition(
      TargetView view, List<Output> outputs, TargetTable to, String table) {
    List<String> columns = to.fieldColumns().stream().map(TargetColumn::name).toList();
    List<String> names = outputs.stream().map(Output::name).toList();
    List<String> misplaced =
        IntStream.range(0, Math.min(columns.size(), names.size()))
            .filter(
                index ->
                    !names.get(index).equals(columns.get(index))
                        && columns.contains(names.get(index)))
            .mapToObj(names::get)
            .toList();
    if (misplaced.isEmpty() && columns.size() == names.size()) {
      return List.of();
    }
    return List.of(
        Rule.MV_COLUMN_MATCH
            .finding(
                table,
                "Refreshable view %s selects (%s), and %s has (%s). Where ClickHouse matches them by position, values land in the wrong columns."
                    .formatted(
                        view.name(),
                        String.join(", ", names),
                        to.name(),
                        String.join(", ", columns)),
                "select the table's columns, in its order.")
            .at(view.place())
            .about(misplaced));
  }
}
