package io.millrace.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/**
 * A range of keyspace ids. The bounds are hexadecimal fractions without trailing zeros, so they
 * compare as text; an empty one is open.
 */
public record KeyRange(String start, String end) {
  public static final KeyRange ALL = new KeyRange("", "");

  /** A shard whose name is no range, such as "0", holds everything. */
  public static KeyRange ofShard(String shard) {
    if (!shard.matches("\\p{XDigit}*-\\p{XDigit}*")) {
      return ALL;
    }
    String[] bounds = shard.toLowerCase(Locale.ROOT).split("-", -1);
    return new KeyRange(bounds[0].replaceFirst("0+$", ""), bounds[1].replaceFirst("0+$", ""));
  }

  public boolean overlaps(KeyRange other) {
    return (end.isEmpty() || other.start.compareTo(end) < 0)
        && (other.end.isEmpty() || start.compareTo(other.end) < 0);
  }

  public static boolean coverEverything(Collection<KeyRange> ranges) {
    String reached = "";
    for (KeyRange range : ranges.stream().sorted(Comparator.comparing(KeyRange::start)).toList()) {
      if (range.start.compareTo(reached) > 0) {
        return false;
      }
      if (range.end.isEmpty()) {
        return true;
      }
      reached = range.end.compareTo(reached) > 0 ? range.end : reached;
    }
    return false;
  }
}
