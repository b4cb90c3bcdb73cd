package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's columns come from. It outlives generations, so that a column which was left out
 * stays out under any later name.
 *
 * @param changes how many DDL statements have been applied in this generation
 * @param columns all of the table's, in its order
 * @param dropped the names of selected columns that no longer exist
 * @param formerTables the table's earlier names, the latest last
 * @param renamedTo the name that the table has been given, if it has lost this one
 */
public record Lineage(
    int changes,
    List<Trait> columns,
    List<String> dropped,
    List<String> formerTables,
    @Nullable String renamedTo)
    implements Serializable {

  /** When a column came to be. */
  public enum Age {
    /** It was there when the table was first read. */
    ORIGINAL,
    NEW,
    /** It may be a left-out column under another name. */
    SUSPECT
  }

  /**
   * @param formerNames the latest last
   */
  public record Trait(String name, List<String> formerNames, Age age, boolean selected)
      implements Serializable {

    /** Whether it has, or has had, one of these names. */
    public boolean answersTo(List<String> names) {
      return Stream.concat(Stream.of(name), formerNames.stream())
          .anyMatch(own -> Names.containsIgnoringCase(names, own));
    }

    public Trait renamed(String next) {
      List<String> former =
          Stream.concat(formerNames.stream(), Stream.of(name))
              .filter(old -> !old.equals(next))
              .distinct()
              .toList();
      return new Trait(next, former, age, selected);
    }

    public Trait with(Age nextAge, boolean nextSelected) {
      return new Trait(name, formerNames, nextAge, nextSelected);
    }
  }

  public Optional<Trait> find(String column) {
    return columns.stream().filter(trait -> trait.name.equalsIgnoreCase(column)).findFirst();
  }

  public List<String> selected() {
    return columns.stream().filter(Trait::selected).map(Trait::name).toList();
  }

  public Lineage withColumns(List<Trait> next) {
    return new Lineage(changes, List.copyOf(next), dropped, formerTables, renamedTo);
  }
}
