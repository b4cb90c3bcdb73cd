package io.millrace.sink.target;

import static java.util.stream.Collectors.joining;

import io.millrace.model.Column;
import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.Names;
import io.millrace.model.TableLayout;
import io.millrace.sink.ColumnSettings;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.TargetSettings;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.ColumnMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out one {@link TargetDesign}, and collects what speaks against it. No I/O. */
final class Designer {

  private static final String NAME_TYPE = "LowCardinality(String)";

  private final TableLayout layout;
  private final SinkSettings sink;
  private final TargetSettings settings;
  private final boolean replica;
  private final Map<String, String> ownColumns = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  Designer(TableLayout layout, SinkSettings sink) {
    this.layout = layout;
    this.sink = sink;
    settings = sink.forLayout(layout);
    replica = settings.mode() == Mode.REPLICA;
  }

  List<Finding> findings() {
    return findings;
  }

  TargetDesign design() {
    String commitTime =
        replica
            ? settings.commitTimeColumn()
            : Objects.requireNonNullElse(settings.commitTimeColumn(), TargetDesign.COMMIT_TIME);
    addOwnColumns(commitTime);
    List<Expression> orderBy = new ArrayList<>();
    settings.orderBy().forEach(item -> orderBy.addAll(parse("order-by", item)));
    List<Expression> partitionBy = parse("partition-by", settings.partitionBy());
    List<Expression> ttl = parse("ttl", settings.ttl());

    Set<String> place = new LinkedHashSet<>(layout.key());
    List.of(orderBy, partitionBy, ttl).forEach(clause -> place.addAll(sourceColumnsIn(clause)));
    return new TargetDesign(
        sink.pipeline(),
        sink.database(),
        sink.targetOf(layout.table()),
        layout,
        settings.mode(),
        mappings(),
        ownColumns,
        sortingKey(orderBy, ttl),
        bracketed(partitionBy),
        bracketed(ttl),
        List.copyOf(place),
        commitTime,
        settings.finalView());
  }

  /** The order is the one in which the row encoder writes them. */
  private void addOwnColumns(@Nullable String commitTime) {
    addOwnColumn(TargetDesign.VERSION, "UInt128");
    if (replica) {
      addOwnColumn(TargetDesign.IS_DELETED, "UInt8");
    } else {
      addOwnColumn(TargetDesign.OPERATION, NAME_TYPE);
      addOwnColumn(TargetDesign.SHARD, NAME_TYPE);
      if (layout.key().isEmpty()) {
        addOwnColumn(TargetDesign.ROW_NUMBER, "UInt64");
      }
    }
    if (commitTime != null) {
      addOwnColumn(commitTime, TargetDesign.TIME_TYPE);
    }
  }

  private void addOwnColumn(String name, String type) {
    if (ownColumns.put(name, type) != null || layout.columnNames().contains(name)) {
      refuse(
          "reserved-column",
          "The target of " + layout.table() + " would have two columns named " + name + ".",
          "leave the source's out with exclude-columns, or choose another commit-time-column.");
    }
  }

  private List<String> sortingKey(List<Expression> orderBy, List<Expression> ttl) {
    Set<String> key = new LinkedHashSet<>();
    orderBy.forEach(item -> key.add(item.sql()));
    List<String> identity = new ArrayList<>();
    if (replica) {
      identity.addAll(layout.key());
      // Otherwise a new version that expires sooner could be dropped, and bare the old one.
      identity.addAll(sourceColumnsIn(ttl));
    } else {
      identity.addAll(List.of(TargetDesign.SHARD, TargetDesign.VERSION));
      identity.addAll(layout.key().isEmpty() ? List.of(TargetDesign.ROW_NUMBER) : layout.key());
    }
    identity.forEach(column -> key.add(Sql.name(column)));
    return List.copyOf(key);
  }

  private List<Expression> parse(String clause, @Nullable String text) {
    if (text == null) {
      return List.of();
    }
    String subject = "The " + clause + " of " + layout.table();
    List<Expression> items;
    try {
      items =
          layout.find(text).isPresent()
              ? List.of(new Expression(text, List.of()))
              : Expression.parseList(text);
    } catch (IllegalArgumentException e) {
      refuse(
          "bad-expression",
          subject + " is no expression: " + e.getMessage() + ".",
          "write one ClickHouse expression, with `backticks` around unusual names.");
      return List.of();
    }
    if (replica
        && items.stream()
            .flatMap(item -> item.identifiers().stream())
            .anyMatch(ownColumns::containsKey)) {
      refuse(
          "bad-expression",
          subject + " uses one of " + ownColumns.keySet() + ", which change with every update.",
          "use the source's columns.");
    }
    return items.stream().map(this::quotedIfColumn).toList();
  }

  /** A bare column is spelt as the table spells it, so that it is recognised in the key. */
  private Expression quotedIfColumn(Expression item) {
    boolean quoted = item.identifiers().size() == 1 && item.sql().matches("`[^`]*`|\"[^\"]*\"");
    String name = quoted ? item.identifiers().get(0) : item.sql();
    return layout
        .find(name)
        .map(Column::name)
        .or(() -> ownColumns.keySet().stream().filter(name::equals).findFirst())
        .map(column -> new Expression(Sql.name(column), List.of(column)))
        .orElse(item);
  }

  private List<String> sourceColumnsIn(List<Expression> clause) {
    return clause.stream()
        .flatMap(item -> item.identifiers().stream())
        .filter(layout.columnNames()::contains)
        .toList();
  }

  private static @Nullable String bracketed(List<Expression> items) {
    return items.isEmpty()
        ? null
        : items.stream().map(Expression::sql).collect(joining(", ", "(", ")"));
  }

  private List<ColumnMapping> mappings() {
    Map<String, ColumnSettings> byName = new HashMap<>();
    settings
        .columns()
        .forEach(
            (typed, own) ->
                follow(typed)
                    .ifPresentOrElse(
                        column -> byName.put(column.name(), own), () -> warnOfUnknown(typed)));
    List<ColumnMapping> mappings =
        layout.columns().stream()
            .map(
                column -> mapping(column, byName.getOrDefault(column.name(), ColumnSettings.USUAL)))
            .toList();
    warnOfZeroDefaults(mappings);
    return mappings;
  }

  /** The column with this name, or else the one that had it. */
  private Optional<Column> follow(String name) {
    return layout
        .find(name)
        .or(
            () ->
                layout.columns().stream()
                    .filter(
                        column ->
                            Names.containsIgnoringCase(
                                layout.history().formerNamesOf(column.name()), name))
                    .findFirst());
  }

  /** The column may have been dropped, or be yet to come. */
  private void warnOfUnknown(String name) {
    findings.add(
        Finding.warning(
            "unknown-column",
            layout.table(),
            "Table %s has no selected column '%s', which column-settings names.%s"
                .formatted(layout.table(), name, Names.suggestion(name, layout.columnNames())),
            "correct or remove the name."));
  }

  private ColumnMapping mapping(Column column, ColumnSettings own) {
    String subject = "Column " + layout.table() + "." + column.name();
    ColumnSettings.Type type = own.type();
    if (type != null && !ColumnMapping.allows(column.type(), type)) {
      refuse(
          "bad-column-setting",
          subject + " is " + column.type() + ", which cannot be given that type.",
          "use String for DATE, DATETIME, TIMESTAMP and TIME, and DateTime64 for DATE.");
      type = null;
    }
    // Replacing a key's value could merge two rows.
    boolean inKey = layout.key().contains(column.name());
    InvalidDates asked = own.invalidDates();
    if (asked != null && asked != InvalidDates.FAIL && (inKey || !column.type().holdsDates())) {
      refuse(
          "bad-column-setting",
          subject
              + (inKey ? " is part of the key" : " holds no dates")
              + ", so it takes no policy.",
          inKey ? "give it 'type: String' instead." : "remove its on-invalid-date.");
    }
    return new ColumnMapping(
        column,
        type,
        inKey ? InvalidDates.FAIL : Objects.requireNonNullElse(asked, sink.invalidDates()));
  }

  private void warnOfZeroDefaults(List<ColumnMapping> mappings) {
    List<String> names =
        mappings.stream()
            .filter(ColumnMapping::stopsAtInvalidDates)
            .map(ColumnMapping::column)
            .filter(column -> String.valueOf(column.defaultValue()).startsWith("0000-00-00"))
            .map(Column::name)
            .toList();
    if (!names.isEmpty()) {
      findings.add(
          Finding.warning(
                  "zero-date-default",
                  layout.table(),
                  "Table %s has a zero date as the default of %s. The job stops at the first row that has one."
                      .formatted(layout.table(), String.join(", ", names)),
                  "set on-invalid-date to null or clamp, under sink or for the column, or give the"
                      + " column 'type: String'.")
              .with(
                  names.stream()
                      .map(
                          name ->
                              layout.key().contains(name)
                                  ? new Finding.Setting(name, "type", "String")
                                  : new Finding.Setting(name, "on-invalid-date", "null"))
                      .toList()));
    }
  }

  private void refuse(String rule, String cause, String fix) {
    findings.add(Finding.error(rule, layout.table(), cause, fix));
  }
}
