package io.millrace.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Debezium's include and exclude lists: regular expressions that must match a whole qualified name,
 * in any letter case.
 *
 * @param prefix what is put before a name to qualify it
 * @param include empty for all
 */
public record NameFilter(String prefix, List<String> include, List<String> exclude)
    implements Serializable {
  public static final NameFilter ALL = new NameFilter("", List.of(), List.of());

  /** A list can have thousands of entries, and a process has few lists. */
  private static final Map<Key, NameList> COMPILED = new ConcurrentHashMap<>();

  /** A list's own hash would read all of its entries for each name. */
  private record Key(List<String> expressions) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && Objects.equals(expressions, key.expressions);
    }

    @Override
    public int hashCode() {
      return expressions.size() + expressions.get(0).hashCode();
    }
  }

  public boolean accepts(String name) {
    return (include.isEmpty() || matchesAny(include, name)) && !excludes(name);
  }

  public boolean excludes(String name) {
    return matchesAny(exclude, name);
  }

  /** The same lists, for the names inside a keyspace or table. */
  public NameFilter within(String name) {
    return new NameFilter(prefix + name + ".", include, exclude);
  }

  public static Pattern compile(String expression) {
    return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
  }

  private boolean matchesAny(List<String> expressions, String name) {
    return !expressions.isEmpty()
        && COMPILED
            .computeIfAbsent(new Key(expressions), key -> new NameList(expressions))
            .matches(prefix + name);
  }
}
