package io.millrace.model;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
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
  private static final Map<List<String>, Pattern> COMPILED = new ConcurrentHashMap<>();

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
            .computeIfAbsent(
                expressions, all -> compile(all.stream().collect(joining(")|(?:", "(?:", ")"))))
            .matcher(prefix + name)
            .matches();
  }
}
