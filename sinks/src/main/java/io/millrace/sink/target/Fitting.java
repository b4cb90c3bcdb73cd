package io.millrace.sink.target;

import io.millrace.model.LayoutHistory;
import io.millrace.model.Mode;
import io.millrace.model.PipelineStop;
import io.millrace.sink.OnDrop;
import io.millrace.sink.client.Sql;
import io.millrace.sink.encode.StoredTypes;
import io.millrace.sink.target.TargetRecord.Made;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the statements that make a table fit a layout. They depend only on the table as it is,
 * so after a crash or a replay the same call finds what is left to do. No I/O.
 */
final class Fitting {
  private final TargetDesign design;
  private final LayoutHistory history;
  private final Map<String, String> wanted;
  private final Map<String, String> actual;
  private final OnDrop onDrop;
  private final List<Alteration> steps = new ArrayList<>();
  private final List<String> obstacles = new ArrayList<>();
  private TargetRecord record;

  /**
   * @param obstacle why the steps cannot be taken on a table that has rows
   */
  record Plan(List<Alteration> steps, Optional<String> obstacle, TargetRecord result) {}

  private Fitting(TargetDesign design, ExistingTable table, OnDrop onDrop) {
    this.design = design;
    this.onDrop = onDrop;
    history = design.layout().history();
    wanted = design.columns();
    actual = new HashMap<>(table.types());
    record = table.record().orElseThrow();
  }

  /** For a generation's first layout, whose copy will overwrite every row. */
  static Plan forNewGeneration(
      TargetDesign design, ExistingTable table, int generation, OnDrop onDrop) {
    Fitting fitting = new Fitting(design, table, onDrop);
    fitting.startGeneration(generation);
    return fitting.plan();
  }

  /**
   * For a later layout, or that of a shard which lags.
   *
   * @param dropped the columns that every shard has dropped
   */
  static Plan withinGeneration(
      TargetDesign design, ExistingTable table, Collection<String> dropped, OnDrop onDrop) {
    Fitting fitting = new Fitting(design, table, onDrop);
    fitting.follow(dropped);
    return fitting.plan();
  }

  private Plan plan() {
    return new Plan(steps, obstacles.stream().findFirst(), record);
  }

  private void startGeneration(int generation) {
    if (!record.storage().equals(design.storage())) {
      obstacles.add("its sorting key, partitions or TTL changed");
    }
    // The record says what the table has now, whatever was done to it by hand.
    for (String column : Set.copyOf(record.columns().keySet())) {
      Made made = record.made(column);
      String type = actual.get(column);
      record =
          type == null ? record.without(column) : record.with(column, made.as(type, List.of()));
    }
    for (String column : wanted.keySet()) {
      if (!record.columns().containsKey(column) || record.made(column).kept()) {
        create(column, history.formerNamesOf(column));
      }
      String type = record.made(column).type();
      String next = typeOf(column);
      boolean historyNeedsIt = design.mode() == Mode.LOG && StoredTypes.holds(type, next);
      if (!type.equals(next) && !historyNeedsIt) {
        retype(column, column);
      }
      record =
          record.with(column, new Made(record.made(column).type(), design.replacementIn(column)));
    }
    for (String column : Set.copyOf(record.columns().keySet())) {
      if (!wanted.containsKey(column)) {
        retire(column);
      }
    }
    record = record.startOf(generation, design.storage());
    steps.add(new Alteration("", record, List.of()));
  }

  private void follow(Collection<String> dropped) {
    record.columns().forEach(this::requireUntouched);
    if (!record.storage().equals(design.storage())) {
      obstacles.add("its sorting key, partitions or TTL changed");
    }
    Set<String> written = new HashSet<>();
    for (String name : wanted.keySet()) {
      Optional<String> known =
          record
              .columnFor(name)
              .filter(
                  own ->
                      !record.made(own).kept()
                          || record.dropped().contains(name)
                          || !takesOver(name));
      if (known.isEmpty()) {
        if (!takesOver(name) && !record.dropped().contains(name)) {
          obstacles.add("it lacks the column " + name);
        }
        create(name, history.formerNamesOf(name));
      }
      String column = known.orElse(name);
      written.add(column);
      if (design.mode() == Mode.REPLICA
          && !Objects.equals(record.made(column).added(), fillOf(name))) {
        obstacles.add("the shards came by column " + column + " in different ways");
      }
      if (!StoredTypes.holds(record.made(column).type(), typeOf(name))) {
        retype(column, name);
      }
      followReplacement(column, name);
    }
    for (String column : Set.copyOf(record.columns().keySet())) {
      List<String> names = record.made(column).namesWith(column);
      if (record.made(column).kept()) {
        // After a restore a shard may write to it again, so a new policy waits for all to have
        // dropped it.
        if (names.stream().anyMatch(dropped::contains) || !record.dropped().contains(column)) {
          retire(column);
        }
      } else if (names.stream().anyMatch(dropped::contains)) {
        retire(column);
      } else if (!written.contains(column)
          && names.stream().anyMatch(history.dropped()::contains)) {
        requireMayDrop(column);
      } else if (!written.contains(column)
          && record.made(column).type().equals(TargetDesign.TIME_TYPE)) {
        obstacles.add("its commit-time column changed");
      }
    }
  }

  /** Whether the layout has added this column, or renamed a stored one to it. */
  private boolean takesOver(String name) {
    return history.added().containsKey(name)
        || renamedFrom(history.formerNamesOf(name)).isPresent();
  }

  private Optional<String> renamedFrom(List<String> formerNames) {
    return formerNames.stream()
        .filter(
            old ->
                record.columns().containsKey(old)
                    && !record.made(old).kept()
                    && !wanted.containsKey(old))
        .reduce((earlier, later) -> later);
  }

  /** Makes a column by a rename or an ADD, in the place of any kept one of that name. */
  private void create(String column, List<String> formerNames) {
    if (record.columns().containsKey(column)) {
      drop(column);
    } else if (actual.containsKey(column)) {
      throw stop(
          "target-differs",
          "The source now has a column "
              + column
              + ", and "
              + subject()
              + " has one that Millrace did not make.",
          "rename or drop that column in ClickHouse, and run again.");
    }
    Optional<String> old = renamedFrom(formerNames);
    if (old.isPresent()) {
      Made made = record.made(old.get());
      if (design.place().contains(column)) {
        obstacles.add("its key column " + old.get() + " was renamed");
      }
      take(
          "RENAME COLUMN " + Sql.name(old.get()) + " TO " + Sql.name(column),
          record.without(old.get()).with(column, made.as(made.type(), made.namesWith(old.get()))),
          List.of(old.get()));
      actual.remove(old.get());
    } else {
      String added = fillOf(column);
      String fill = added == null || added.equals("NULL") ? "" : " DEFAULT " + added;
      take(
          "ADD COLUMN " + Sql.name(column) + " " + typeOf(column) + fill + position(column),
          record.with(
              column,
              new Made(typeOf(column), List.of(), false, design.replacementIn(column), added)),
          List.of());
    }
  }

  private @Nullable String fillOf(String name) {
    LayoutHistory.Fill fill = history.added().get(name);
    return fill == null ? null : design.defaultOf(name, fill).orElse("NULL");
  }

  private String position(String column) {
    List<String> names = List.copyOf(wanted.keySet());
    int index = names.indexOf(column);
    return index == 0
        ? " FIRST"
        : record
            .columnFor(names.get(index - 1))
            .map(before -> " AFTER " + Sql.name(before))
            .orElse("");
  }

  private void retype(String column, String name) {
    Made made = record.made(column);
    String type = typeOf(name);
    boolean lossless = StoredTypes.holds(type, made.type());
    if (!lossless || design.place().contains(name)) {
      obstacles.add("column " + column + " changes from " + made.type() + " to " + type);
    }
    // ClickHouse wants a default to leave Nullable, and an earlier one may not suit the new type.
    String newDefault = lossless ? "" : " DEFAULT defaultValueOfTypeName(" + Sql.text(type) + ")";
    take(
        "MODIFY COLUMN " + Sql.name(column) + " " + type + newDefault,
        record.with(column, made.as(type, made.formerNames())),
        List.of(column));
  }

  /** Values that one policy has replaced are wrong under another, and so is a shorter text. */
  private void followReplacement(String column, String name) {
    Made made = record.made(column);
    String next = design.replacementIn(name);
    if (!Objects.equals(made.replacement(), next)) {
      if (made.replacement() != null && design.mode() == Mode.REPLICA) {
        obstacles.add("the times in " + column + " are now written in another way");
      }
      take("", record.with(column, made.replacing(next)), List.of());
    }
  }

  private void retire(String column) {
    Made made = record.made(column);
    if (onDrop == OnDrop.APPLY) {
      drop(column);
    } else if (!made.kept()) {
      requireMayDrop(column);
      take("", record.with(column, made.asKept()).withDropped(made.namesWith(column)), List.of());
    }
  }

  private void drop(String column) {
    List<String> names = record.made(column).namesWith(column);
    take(
        "DROP COLUMN " + Sql.name(column),
        record.without(column).withDropped(names),
        List.of(column));
    actual.remove(column);
  }

  private void requireMayDrop(String column) {
    if (onDrop == OnDrop.FAIL) {
      throw stop(
          "column-dropped",
          "Column " + design.layout().table() + "." + column + " has been dropped or left out.",
          "set on-drop-column to keep or apply, and run again.");
    }
  }

  private void requireUntouched(String column, Made made) {
    String type = actual.get(column);
    if (!made.kept() && !made.type().equals(type)) {
      throw stop(
          "target-differs",
          subject()
              + " was altered by hand: column "
              + column
              + (type == null
                  ? " is missing."
                  : " is " + type + " instead of " + made.type() + "."),
          "run 'millrace resync PIPELINE " + design.layout().table() + "', and run again.");
    } else if (type == null) {
      record = record.without(column).withDropped(made.namesWith(column));
      steps.add(new Alteration("", record, List.of()));
    }
  }

  private void take(String command, TargetRecord next, List<String> disturbs) {
    record = next;
    steps.add(new Alteration(command, next, disturbs));
  }

  private String typeOf(String name) {
    return Objects.requireNonNull(wanted.get(name));
  }

  private String subject() {
    return design.database() + "." + design.name();
  }

  private PipelineStop stop(String rule, String cause, String fix) {
    return new PipelineStop(rule, design.layout().table(), cause, fix);
  }
}
