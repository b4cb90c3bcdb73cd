package io.millrace.check.schema;

import io.millrace.model.Place;
import io.millrace.model.TableLayout;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source table, as the rules see it.
 *
 * @param layout whose keyspace is, for another connector, its database or schema
 * @param selected false if the pipeline or the connector leaves it out
 * @param places where it and its columns were last defined; the empty name is the table's own
 * @param fresh the columns that the change under review has added
 */
public record KnownTable(
    TableLayout layout, boolean selected, Map<String, Place> places, Set<String> fresh) {

  public static KnownTable live(TableLayout layout) {
    return new KnownTable(layout, true, Map.of(), layout.history().added().keySet());
  }

  public static List<KnownTable> live(List<TableLayout> selected, List<TableLayout> leftOut) {
    return Stream.concat(
            selected.stream().map(KnownTable::live),
            leftOut.stream().map(layout -> new KnownTable(layout, false, Map.of(), Set.of())))
        .toList();
  }

  public String name() {
    return layout.table();
  }

  public String qualifiedName() {
    return layout.keyspace() + "." + layout.table();
  }

  /** Selected or not. */
  public List<String> allColumns() {
    return Stream.concat(layout.columnNames().stream(), layout.history().leftOut().stream())
        .toList();
  }

  public @Nullable Place placeOf(String column) {
    return places.getOrDefault(column, places.get(""));
  }

  public KnownTable readAs(TableLayout selection, boolean isSelected) {
    return new KnownTable(selection, isSelected, places, fresh);
  }

  /** With the columns that an earlier state of it lacks as the fresh ones. */
  public KnownTable since(Collection<String> earlierColumns) {
    Set<String> added = new TreeSet<>(fresh);
    allColumns().stream().filter(column -> !earlierColumns.contains(column)).forEach(added::add);
    return new KnownTable(layout, selected, places, added);
  }
}
