package io.millrace.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * The transactions that a shard has committed: a position in its binlog. Positions are compared by
 * containment, because every primary numbers its own transactions.
 *
 * @param intervals sorted, and neither overlapping nor adjacent
 */
public record GtidSet(List<Interval> intervals) implements Serializable {
  private static final String FLAVOR = "MySQL56/";
  private static final int UUID_LENGTH = 36;
  private static final Comparator<Interval> ORDER =
      Comparator.comparing(Interval::server).thenComparingLong(Interval::first);

  /** The transactions {@code first} to {@code last} of one server. */
  public record Interval(String server, long first, long last) implements Serializable {
    public Interval {
      if (first < 1 || last < first) {
        throw new IllegalArgumentException(first + "-" + last + " is no range of transactions");
      }
    }
  }

  public GtidSet {
    intervals = merged(intervals);
  }

  /**
   * Reads MySQL's form or Vitess's. Tagged transactions are left out, as Vitess never counts them.
   *
   * @throws IllegalArgumentException if the text is no GTID set
   */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static GtidSet parse(String text) {
    String body = text.strip();
    if (body.regionMatches(true, 0, FLAVOR, 0, FLAVOR.length())) {
      body = body.substring(FLAVOR.length());
    }
    List<Interval> intervals = new ArrayList<>();
    for (String serverSet : body.isEmpty() ? new String[0] : body.split(",")) {
      String[] parts = serverSet.strip().split(":");
      if (parts.length < 2 || parts[0].length() != UUID_LENGTH) {
        throw new IllegalArgumentException("expected SERVER-UUID:1-N, not '" + serverSet + "'");
      }
      String server = UUID.fromString(parts[0]).toString();
      for (int index = 1; index < parts.length && !isTag(parts[index]); index++) {
        String[] ends = parts[index].split("-", 2);
        intervals.add(
            new Interval(server, Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
      }
    }
    return new GtidSet(intervals);
  }

  public long count() {
    long count = 0;
    for (Interval interval : intervals) {
      count += interval.last - interval.first + 1;
    }
    return count;
  }

  public boolean contains(GtidSet other) {
    for (Interval wanted : other.intervals) {
      if (!covers(wanted)) {
        return false;
      }
    }
    return true;
  }

  public GtidSet union(GtidSet other) {
    List<Interval> both = new ArrayList<>(intervals);
    both.addAll(other.intervals);
    return new GtidSet(both);
  }

  /** The form that VStream takes. */
  @JsonValue
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("", FLAVOR, "");
    String server = "";
    for (Interval interval : intervals) {
      if (!interval.server.equals(server)) {
        text.add(server.isEmpty() ? "" : ",").add(interval.server);
        server = interval.server;
      }
      text.add(":" + interval.first + (interval.last > interval.first ? "-" + interval.last : ""));
    }
    return text.toString();
  }

  private boolean covers(Interval wanted) {
    for (Interval own : intervals) {
      if (own.first <= wanted.first
          && wanted.last <= own.last
          && own.server.equals(wanted.server)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isTag(String part) {
    return !part.isEmpty()
        && !Character.isDigit(part.charAt(0))
        && part.toLowerCase(Locale.ROOT).matches("[a-z_][a-z0-9_]*");
  }

  private static List<Interval> merged(List<Interval> intervals) {
    List<Interval> sorted = new ArrayList<>(intervals);
    sorted.sort(ORDER);
    List<Interval> merged = new ArrayList<>();
    for (Interval next : sorted) {
      Interval last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last != null && last.server.equals(next.server) && next.first - 1 <= last.last) {
        merged.set(
            merged.size() - 1,
            new Interval(last.server, last.first, Math.max(last.last, next.last)));
      } else {
        merged.add(next);
      }
    }
    return List.copyOf(merged);
  }
}
