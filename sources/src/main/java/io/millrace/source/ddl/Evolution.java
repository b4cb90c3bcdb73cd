package io.millrace.source.ddl;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.LayoutHistory.Fill;
import io.millrace.model.Lineage;
import io.millrace.model.Lineage.Age;
import io.millrace.model.Lineage.Trait;
import io.millrace.model.Names;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.ColumnChoice;
import io.millrace.source.catalog.Labels;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.catalog.TableDefinition;
import io.millrace.source.ddl.Change.AddColumn;
import io.millrace.source.ddl.Change.ChangeColumn;
import io.millrace.source.ddl.Change.DropColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies one ALTER TABLE to a table, from its text alone, since the live table may already show a
 * later one. It alone decides what is followed in place:
 *
 * <ul>
 *   <li>an added column with a constant default, a rename, a drop, and a lossless widening;
 *   <li>indexes, comments, the order of columns and later defaults, which change nothing.
 * </ul>
 *
 * <p>All else needs a recopy, a change to the key and a reused name included.
 */
public final class Evolution {
  /**
   * @param table its lineage is right in any case, and the rest if it is understood
   * @param notes what happened to the columns, for the user
   * @param recopy why the rows that were sent earlier are no longer right
   */
  public record Outcome(
      SourceTable table, List<String> notes, Optional<String> recopy, boolean understood) {}

  /** A column on its way through the statement; {@code old} is null if the statement adds it. */
  private record Slot(
      Column column, Trait trait, @Nullable Column old, @Nullable ColumnSpec spec) {}

  private final SourceTable table;
  private final TableSelection selection;
  private final List<Slot> slots = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> reasons = new ArrayList<>();
  private final List<String> dropped = new ArrayList<>();
  private String charset;
  private @Nullable String renamedTo;
  private boolean understood = true;

  private Evolution(SourceTable table, TableSelection selection) {
    this.table = table;
    this.selection = selection;
    charset = table.definition().charset();
  }

  public static Outcome apply(SourceTable table, List<Change> changes, TableSelection selection) {
    Evolution evolution = new Evolution(table, selection);
    changes.forEach(evolution::applyToTable);
    // As in MySQL: drops and renames use the old names all at once, then positions go in order.
    table.definition().columns().forEach(column -> evolution.carryOver(column, changes));
    changes.forEach(evolution::place);
    return evolution.outcome();
  }

  private void applyToTable(Change change) {
    if (change instanceof Change.DefaultCharset next) {
      charset = next.charset();
    } else if (change instanceof Change.LoseIndex index
        && index.name().equalsIgnoreCase(table.definition().keyName())) {
      giveUp("its key changed");
    } else if (change instanceof Change.ReplaceRows
        || change instanceof Change.Exchange
        || (change instanceof Change.DropPartitions && !selection.keepDroppedPartitions())) {
      reasons.add("a partition's rows were removed or replaced");
    } else if (change instanceof Change.RenameTable rename) {
      renamedTo = rename.to();
      giveUp("it was renamed to " + rename.to());
    } else if (change instanceof Change.NotUnderstood) {
      giveUp("it was altered in a way that is not followed in place");
    } else if (change instanceof DropColumn drop) {
      requireKnown(drop.name());
    } else if (change instanceof ChangeColumn edit) {
      requireKnown(edit.from());
    }
  }

  private void requireKnown(String column) {
    if (table.definition().find(column).isEmpty()) {
      giveUp("a statement names the unknown column " + column);
    }
  }

  private void carryOver(Column old, List<Change> changes) {
    Trait trait = table.lineage().find(old.name()).orElseThrow();
    Slot slot = new Slot(old, trait, old, null);
    for (Change change : changes) {
      if (change instanceof DropColumn drop && old.isNamed(drop.name())) {
        notes.add("removed " + old.name());
        if (trait.selected()) {
          dropped.add(old.name());
        }
        if (isInKey(old)) {
          giveUp("its key changed");
        }
        return;
      } else if (change instanceof ChangeColumn edit && old.isNamed(edit.from())) {
        ColumnSpec spec = edit.spec();
        Column like = spec == null ? old : spec.toColumn(charset);
        boolean inPrimaryKey = table.definition().isInPrimaryKey(old.name());
        Column next =
            new Column(
                edit.to(), like.type(), like.nullable() && !inPrimaryKey, like.defaultValue());
        slot = new Slot(next, trait.renamed(edit.to()), old, spec);
      }
    }
    slots.add(slot);
  }

  private void place(Change change) {
    if (change instanceof AddColumn add) {
      ColumnSpec spec = add.spec();
      // A selected column that comes back is no stranger.
      boolean returns =
          Names.containsIgnoringCase(table.lineage().dropped(), spec.name())
              || Names.containsIgnoringCase(dropped, spec.name());
      Trait trait = new Trait(spec.name(), List.of(), Age.NEW, returns);
      insert(new Slot(spec.toColumn(charset), trait, null, spec), spec.after());
    } else if (change instanceof ChangeColumn edit
        && edit.spec() != null
        && edit.spec().after() != null) {
      int index = indexOf(edit.to());
      if (index >= 0) {
        insert(slots.remove(index), edit.spec().after());
      }
    }
  }

  private void insert(Slot slot, @Nullable String after) {
    boolean named = after != null && !after.isEmpty();
    int previous = after == null ? slots.size() - 1 : indexOf(after);
    if ((named && previous < 0) || indexOf(slot.column.name()) >= 0) {
      giveUp("a statement does not fit its known columns");
    } else {
      slots.add(previous + 1, slot);
    }
  }

  private int indexOf(String name) {
    for (int index = 0; index < slots.size(); index++) {
      if (slots.get(index).column.isNamed(name)) {
        return index;
      }
    }
    return -1;
  }

  private Outcome outcome() {
    Lineage before = table.lineage();
    Lineage lineage =
        ColumnChoice.apply(
            new Lineage(
                before.changes() + 1,
                slots.stream().map(Slot::trait).toList(),
                concat(before.dropped(), dropped),
                before.formerTables(),
                renamedTo),
            selection,
            table.key());
    Map<String, Fill> added = new TreeMap<>();
    Map<String, List<String>> labels = ColumnChoice.labels(lineage, selection);
    for (int index = 0; index < slots.size(); index++) {
      Slot slot = slots.get(index);
      boolean selected = lineage.columns().get(index).selected();
      if (slot.old == null) {
        judgeAdded(slot, selected).ifPresent(fill -> added.put(slot.column.name(), fill));
      } else {
        judgeKept(slot, slot.old, selected);
        Optional.ofNullable(table.added().get(slot.old.name()))
            .ifPresent(fill -> added.put(slot.column.name(), fill));
      }
      Optional<List<String>> given = Optional.ofNullable(labels.get(slot.column.name()));
      if (selected && Labels.check(table.name(), slot.column, given).isPresent()) {
        giveUp("the labels of " + slot.column.name() + " cannot be read");
      }
    }
    TableDefinition definition =
        table
            .definition()
            .withColumns(
                slots.stream().map(Slot::column).toList(),
                charset,
                slots.stream()
                    .anyMatch(
                        slot -> slot.old == null && slot.spec != null && slot.spec.computed()));
    SourceTable next =
        new SourceTable(
            definition,
            table.planned(),
            table.key(),
            table.reference(),
            labels,
            lineage,
            added,
            concat(table.dropped(), dropped));
    boolean same = definition.equals(table.definition()) && dropped.isEmpty() && renamedTo == null;
    return new Outcome(
        same && notes.isEmpty() ? table : next, notes, reasons.stream().findFirst(), understood);
  }

  private Optional<Fill> judgeAdded(Slot slot, boolean selected) {
    String name = slot.column.name();
    notes.add("added " + name + (selected ? "" : " (left out)"));
    if (!selected || slot.spec == null) {
      return Optional.empty();
    }
    requireFreshName(name);
    Optional<Fill> fill = Fills.of(slot.spec, slot.column.type());
    if (fill.isEmpty()) {
      reasons.add("the new column " + name + " must be filled from the source");
    }
    // A log goes on without a recopy, and its earlier changes had no such column.
    return fill.or(() -> Optional.of(new Fill(null)));
  }

  private void judgeKept(Slot slot, Column old, boolean selected) {
    Column next = slot.column;
    if (!next.name().equals(old.name())) {
      notes.add("renamed " + old.name() + " to " + next.name());
      if (selected && !old.isNamed(next.name())) {
        requireFreshName(next.name());
      }
    }
    boolean retyped = !next.type().equals(old.type()) || next.nullable() != old.nullable();
    if (retyped) {
      notes.add("changed " + next.name() + " to " + describe(next));
    }
    if (isInKey(old) && !next.name().equals(old.name())) {
      giveUp("its key changed");
    } else if (selected != slot.trait.selected()) {
      giveUp("column " + next.name() + " is now " + (selected ? "selected" : "left out"));
    } else if (!Widening.keepsValues(old.type(), next.type())
        || (old.nullable() && !next.nullable())) {
      reasons.add("the change to " + next.name() + " can rewrite its values");
    } else if (table.definition().hasGenerated() && !old.type().equals(next.type())) {
      reasons.add("a generated column may depend on the type of " + next.name());
    } else if (slot.spec != null && slot.spec.computed()) {
      // A new AUTO_INCREMENT renumbers zeros too.
      reasons.add("column " + next.name() + " may have been computed anew");
    }
  }

  /** A shard that lags, or a replay, could not tell two columns of one name apart. */
  private void requireFreshName(String name) {
    List<String> wanted = List.of(name);
    if (Names.containsIgnoringCase(table.dropped(), name)
        || table.lineage().columns().stream().anyMatch(trait -> trait.answersTo(wanted))) {
      giveUp("the name " + name + " was used again");
    }
  }

  private boolean isInKey(Column column) {
    return table.key().contains(column.name())
        || table.definition().uniqueKey().contains(column.name());
  }

  private void giveUp(String reason) {
    reasons.add(reason);
    understood = false;
  }

  private static String describe(Column column) {
    ColumnType type = column.type();
    return type + (column.nullable() ? "" : " not null");
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
