package io.millrace.source.catalog;

import io.millrace.model.Finding;
import io.millrace.model.Lineage;
import io.millrace.model.Lineage.Age;
import io.millrace.model.Lineage.Trait;
import io.millrace.model.NameFilter;
import io.millrace.model.Names;
import io.millrace.source.TableSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Decides which columns are read, from where they came and what the user asked. No I/O. */
public final class ColumnChoice {
  private ColumnChoice() {}

  /**
   * @param key a new column of the key is read even if new columns are not adopted
   */
  public static Lineage apply(Lineage lineage, TableSelection selection, List<String> key) {
    return lineage.withColumns(
        lineage.columns().stream()
            .map(trait -> trait.with(trait.age(), isChosen(trait, lineage, selection, key)))
            .toList());
  }

  /** The labels that the user gave, under each column's present name. */
  public static Map<String, List<String>> labels(Lineage lineage, TableSelection selection) {
    Map<String, List<String>> labels = new TreeMap<>();
    selection
        .labels()
        .forEach(
            (typed, given) ->
                follow(lineage, typed).ifPresent(trait -> labels.put(trait.name(), given)));
    return labels;
  }

  /** The column with this name, or else the one that had it. */
  static Optional<Trait> follow(Lineage lineage, String name) {
    return lineage
        .find(name)
        .or(() -> lineage.columns().stream().filter(t -> t.answersTo(List.of(name))).findFirst());
  }

  /**
   * The lineage of a table that has not been read before.
   *
   * @param suspects names that were left out of tables which have vanished, perhaps into this one
   */
  static Lineage first(TableDefinition table, List<String> suspects) {
    List<Trait> traits = new ArrayList<>();
    for (String name : table.columnNames()) {
      Age age = Names.containsIgnoringCase(suspects, name) ? Age.SUSPECT : Age.ORIGINAL;
      traits.add(new Trait(name, List.of(), age, false));
    }
    return new Lineage(0, traits, List.of(), List.of(), null);
  }

  /**
   * Carries a lineage over a skipped backlog, by name. The backlog can hide a rename: if a left-out
   * column has vanished, or changed places with another, that other may be it.
   */
  static Lineage across(Lineage known, TableDefinition live) {
    List<Trait> leftOut = known.columns().stream().filter(trait -> !trait.selected()).toList();
    List<Trait> moved =
        known.columns().stream()
            .filter(trait -> leftOut.stream().anyMatch(other -> crossed(trait, other, known, live)))
            .toList();
    boolean doubt =
        !moved.isEmpty() || leftOut.stream().anyMatch(trait -> live.find(trait.name()).isEmpty());
    List<Trait> traits = new ArrayList<>();
    for (String name : live.columnNames()) {
      boolean returns = Names.containsIgnoringCase(known.dropped(), name);
      traits.add(
          known
              .find(name)
              .map(old -> (moved.contains(old) ? old.with(Age.SUSPECT, false) : old).renamed(name))
              .orElse(
                  new Trait(name, List.of(), doubt ? Age.SUSPECT : Age.NEW, returns && !doubt)));
    }
    List<String> dropped = new ArrayList<>(known.dropped());
    dropped.addAll(known.selected());
    dropped.removeIf(name -> live.find(name).isPresent());
    return new Lineage(0, traits, dropped.stream().distinct().toList(), known.formerTables(), null);
  }

  /**
   * At a fresh start no column is new, but one that was left out is still known by its old names.
   */
  static Lineage afresh(Lineage earlier, TableDefinition live) {
    Lineage carried = across(earlier, live);
    return carried.withColumns(
        carried.columns().stream()
            .map(trait -> trait.age() == Age.NEW ? trait.with(Age.ORIGINAL, false) : trait)
            .toList());
  }

  /** One warning for each column that is left out though the user has not said so. */
  public static List<Finding> warnings(String table, Lineage lineage, TableSelection selection) {
    return lineage.columns().stream()
        .filter(trait -> !trait.selected() && trait.age() != Age.ORIGINAL)
        .filter(
            trait -> !trait.answersTo(selection.excludedColumns()) && !isFiltered(trait, selection))
        .map(trait -> notAdopted(table, trait))
        .toList();
  }

  private static Finding notAdopted(String table, Trait trait) {
    String subject = "Column " + table + "." + trait.name();
    return trait.age() == Age.SUSPECT
        ? Finding.warning(
            Survey.COLUMN_NOT_ADOPTED,
            table,
            subject + " may be a left-out column under another name, so it is left out too.",
            "list the table's 'columns', or add this one to its exclude-columns.")
        : Finding.warning(
            Survey.COLUMN_NOT_ADOPTED,
            table,
            subject + " is new, and is left out.",
            "turn on source.propagate-new-columns and the table's include-new-columns, or list it"
                + " under 'columns'; a restart then backfills it. Or add it to exclude-columns.");
  }

  private static boolean isChosen(
      Trait trait, Lineage lineage, TableSelection selection, List<String> key) {
    if (trait.answersTo(selection.excludedColumns())
        || (isFiltered(trait, selection) && !key.contains(trait.name()))) {
      return false;
    }
    if (trait.answersTo(selection.columns())) {
      return trait.selected() || !hasTakenAListedName(trait, lineage, selection);
    }
    return switch (trait.age()) {
      case ORIGINAL -> selection.columns().isEmpty();
      case NEW -> trait.selected() || selection.includeNewColumns() || key.contains(trait.name());
      case SUSPECT -> false;
    };
  }

  private static boolean isFiltered(Trait trait, TableSelection selection) {
    NameFilter filter = selection.columnFilter();
    return filter != null
        && (!filter.accepts(trait.name())
            || trait.formerNames().stream().anyMatch(filter::excludes));
  }

  /** After two columns swap names, the list still means the column that had the name. */
  private static boolean hasTakenAListedName(
      Trait trait, Lineage lineage, TableSelection selection) {
    return !trait.formerNames().isEmpty()
        && trait.formerNames().stream()
            .noneMatch(name -> Names.containsIgnoringCase(selection.columns(), name))
        && (Names.containsIgnoringCase(lineage.dropped(), trait.name())
            || lineage.columns().stream()
                .anyMatch(other -> Names.containsIgnoringCase(other.formerNames(), trait.name())));
  }

  private static boolean crossed(Trait one, Trait other, Lineage known, TableDefinition live) {
    int first = live.find(one.name()).map(live.columns()::indexOf).orElse(-1);
    int second = live.find(other.name()).map(live.columns()::indexOf).orElse(-1);
    boolean wasBefore = known.columns().indexOf(one) < known.columns().indexOf(other);
    return first >= 0 && second >= 0 && first != second && wasBefore != (first < second);
  }
}
