package io.millrace.sink.target;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.TableLayout;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.encode.StoredTypes;
import io.millrace.sink.ledger.LedgerTable;
import io.millrace.sink.target.TargetRecord.Made;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes a replica step by step, for an upstream that sends changes of schema and cannot be asked
 * for a new copy. Each step starts from what ClickHouse has, so a replay is harmless. A step on a
 * table that does not exist does nothing, since {@link #open} creates it as it is by then.
 */
public final class TargetEditor {

  private static final Logger LOG = LoggerFactory.getLogger(TargetEditor.class);

  private final ClickHouse clickHouse;
  private final SinkSettings settings;

  /** Without columns: it only names the table and its owner. */
  private final TargetDesign identity;

  private final EditedTable edited;

  /**
   * A table that takes a layout's rows.
   *
   * @param generation above that of every row in it
   */
  public record Opened(TargetDesign design, int generation) {}

  public TargetEditor(ClickHouse clickHouse, SinkSettings settings, String keyspace, String table) {
    this.clickHouse = clickHouse;
    this.settings = settings;
    identity = TargetDesign.of(new TableLayout(keyspace, table, List.of(), List.of()), settings);
    edited = new EditedTable(clickHouse, settings, identity);
  }

  /**
   * An existing table must have the key. Its columns wait for {@link #open}, as a truncate may
   * follow.
   */
  public void create(TableLayout layout) {
    TargetDesign design = TargetDesign.of(layout, settings);
    if (edited.read().isEmpty()) {
      LedgerTable.inDatabase(clickHouse, settings, design.createTable(0, settings.replication()));
    }
    String key = recordOf(edited.existing()).storage().orderBy();
    if (!key.equals(design.storage().orderBy())) {
      throw edited.differs(
          "it has the key " + key + ", and its source " + design.storage().orderBy());
    }
  }

  /** Makes the table fit, and takes the next generation, which its comment stores. */
  public Opened open(TableLayout layout) {
    if (edited.read().isEmpty()) {
      LOG.warn(
          "{} does not exist. It is created, and lacks all earlier rows.", identity.quotedName());
    }
    create(layout);
    ExistingTable table = edited.existing();
    List<Column> columns = new ArrayList<>();
    for (Column column : layout.columns()) {
      Optional<String> stored = recordOf(table).columnFor(column.name());
      if (stored
          .filter(own -> !own.equals(column.name()) && layout.columnNames().contains(own))
          .isPresent()) {
        release(column.name(), table);
        stored = Optional.empty();
      }
      if (stored.isEmpty() || !holds(typeIn(table, stored.get()), typeOf(column, table))) {
        add(column, null);
        table = edited.existing();
      }
      columns.add(writtenAs(column, typeIn(table, stored.orElse(column.name()))));
    }
    TargetRecord record = recordOf(table);
    TargetRecord next =
        new TargetRecord(
            record.owner(),
            record.storage(),
            record.generation() + 1,
            record.columns(),
            record.dropped());
    edited.alter("", next, List.of());
    TargetDesign design =
        TargetDesign.of(
            new TableLayout(layout.keyspace(), layout.table(), columns, layout.key()), settings);
    return new Opened(
        design.storedIn(new Target.Ready(table.name(), table.uuid(), next)), next.generation());
  }

  /**
   * @param fill what older rows show, as MySQL prints it; null for NULL or the type's zero
   */
  public void add(Column column, @Nullable String fill) {
    edited
        .read()
        .ifPresent(
            table -> {
              TargetRecord record = recordOf(table);
              if (record.columnFor(column.name()).isPresent()) {
                retype(column);
                return;
              }
              ColumnMapping mapping = mappingOf(column, table);
              String last =
                  table.types().keySet().stream()
                      .filter(name -> !identity.ownColumns().containsKey(name))
                      .reduce((first, second) -> second)
                      .orElseThrow();
              edited.alter(
                  "ADD COLUMN %s %s%s AFTER %s"
                      .formatted(
                          Sql.name(column.name()),
                          mapping.type(),
                          fill == null ? "" : " DEFAULT " + mapping.literal(fill),
                          Sql.name(last)),
                  record.with(column.name(), new Made(mapping.type(), null)),
                  List.of());
            });
  }

  public void rename(String from, String to) {
    edited
        .having(from)
        .ifPresent(
            table -> {
              TargetRecord record = recordOf(table);
              String column = record.columnFor(from).orElseThrow();
              Optional<String> taken = record.columnFor(to);
              if (!column.equals(from) && taken.equals(Optional.of(column))) {
                return;
              }
              if (!column.equals(from) || record.columns().containsKey(to)) {
                throw edited.differs(
                    "column " + from + " cannot become " + to + ", as a name has been used twice");
              }
              if (taken.isPresent()) {
                record = release(to, table);
              }
              Made made = record.made(from);
              List<String> dropped = new ArrayList<>(record.dropped());
              if (!Collections.disjoint(dropped, made.namesWith(from))) {
                // A replay has brought this column back, so the drop that follows is its own.
                dropped.remove(to);
              }
              Map<String, Made> columns =
                  record
                      .without(from)
                      .with(to, made.as(made.type(), made.namesWith(from)))
                      .columns();
              edited.alter(
                  "RENAME COLUMN " + Sql.name(from) + " TO " + Sql.name(to),
                  new TargetRecord(
                      record.owner(), record.storage(), record.generation(), columns, dropped),
                  List.of(from));
            });
  }

  /** A table with rows keeps a type that already holds this one, and takes only a wider. */
  public void retype(Column column) {
    edited
        .having(column.name())
        .ifPresent(
            table -> {
              TargetRecord record = recordOf(table);
              String name = record.columnFor(column.name()).orElseThrow();
              String stored = typeIn(table, name);
              String wanted = typeOf(column, table);
              if (stored.equals(wanted)) {
                return;
              }
              String clause = "";
              if (edited.isEmpty()) {
                // ClickHouse wants a default to leave Nullable, and an earlier one may not suit the
                // new type.
                clause =
                    isKey(name, table)
                        ? ""
                        : " DEFAULT defaultValueOfTypeName(" + Sql.text(wanted) + ")";
              } else if (holds(stored, wanted)) {
                return;
              } else {
                wanted =
                    StoredTypes.isNullable(stored) && !StoredTypes.isNullable(wanted)
                        ? "Nullable(" + wanted + ")"
                        : wanted;
                if (!holds(wanted, stored)) {
                  throw edited.differs(
                      "column "
                          + name
                          + " is "
                          + stored
                          + ", whose values "
                          + wanted
                          + " may not hold");
                }
              }
              Made made = record.made(name);
              Alteration step =
                  new Alteration(
                      "MODIFY COLUMN " + Sql.name(name) + " " + wanted + clause,
                      record.with(name, made.as(wanted, made.formerNames())),
                      List.of(name));
              if (isKey(name, table)) {
                edited.rebuild(table, step);
              } else {
                edited.alter(step.command(), step.record(), step.disturbs());
              }
            });
  }

  /**
   * Refuses a change that may have altered the values of the upstream's rows, unless there are
   * none.
   */
  public void requireLossless(Column before, Column after) {
    edited
        .read()
        .ifPresent(
            table -> {
              String old = mappingOf(before, table).plainType();
              String next = mappingOf(after, table).plainType();
              if (!holds(next, old) && !edited.isEmpty()) {
                throw edited.differs(
                    "column "
                        + after.name()
                        + " changes from "
                        + old
                        + " to "
                        + next
                        + ", which may change its values");
              }
            });
  }

  /** Refuses a new column whose value in older rows is unknown, unless there are none. */
  public void requireNoRowsWithout(String column, String reason) {
    if (edited.read().filter(table -> recordOf(table).columnFor(column).isEmpty()).isPresent()
        && !edited.isEmpty()) {
      throw edited.differs(
          "nothing says what its rows hold in the new column " + column + ", as " + reason);
    }
  }

  public void drop(String column) {
    edited
        .read()
        .map(TargetEditor::recordOf)
        .filter(record -> record.columns().containsKey(column))
        .ifPresent(
            record -> {
              Made made = record.made(column);
              if (record.dropped().contains(column)
                  && !made.formerNames().isEmpty()
                  && !edited.isEmpty()) {
                throw edited.differs(
                    "the drop of "
                        + column
                        + " may be a replay, meant for an earlier column of that name");
              }
              edited.alter(
                  "DROP COLUMN " + Sql.name(column),
                  record.without(column).withDropped(made.namesWith(column)),
                  List.of(column));
            });
  }

  public void truncate() {
    edited.truncate();
  }

  public void dropTable() {
    new Target(clickHouse, settings, identity).dropAll();
  }

  /** Frees a former name. While there are rows, a replay could still send values under it. */
  private TargetRecord release(String name, ExistingTable table) {
    if (!edited.isEmpty()) {
      throw edited.differs("the name " + name + " is used again after a rename");
    }
    TargetRecord record = recordOf(table);
    String holder = record.columnFor(name).orElseThrow();
    Made made = record.made(holder);
    TargetRecord next =
        record.with(
            holder,
            made.as(
                made.type(),
                made.formerNames().stream().filter(former -> !former.equals(name)).toList()));
    edited.alter("", next, List.of());
    return next;
  }

  private String typeIn(ExistingTable table, String column) {
    String type = recordOf(table).made(column).type();
    if (!type.equals(table.types().get(column))) {
      throw edited.differs("column " + column + " was altered by hand, and is no longer " + type);
    }
    return type;
  }

  private String typeOf(Column column, ExistingTable table) {
    return mappingOf(column, table).type();
  }

  private ColumnMapping mappingOf(Column column, ExistingTable table) {
    return new ColumnMapping(
        column, null, isKey(column.name(), table) ? InvalidDates.FAIL : settings.invalidDates());
  }

  private static boolean isKey(String column, ExistingTable table) {
    return recordOf(table).storage().orderBy().contains(Sql.name(column));
  }

  /** Without unsigned types upstream, the widest integer is a decimal. */
  private static boolean holds(String wide, String narrow) {
    return StoredTypes.holds(wide, narrow)
        || StoredTypes.holds(wide, narrow.replaceFirst("\\bInt\\d+", "Decimal(19, 0)"));
  }

  private static Column writtenAs(Column column, String stored) {
    return column.type().kind() == ColumnType.Kind.INTEGER && stored.contains("Decimal")
        ? new Column(column.name(), new ColumnType("decimal(19,0)", null), column.nullable(), null)
        : column;
  }

  private static TargetRecord recordOf(ExistingTable table) {
    return table.record().orElseThrow();
  }
}
