package io.millrace.source.ddl;

import java.util.List;

/** What a statement does to tables. */
public sealed interface Ddl {
  /** It concerns users, triggers, views or the like. */
  record Unrelated() implements Ddl {}

  record Alter(String table, List<Change> changes) implements Ddl {}

  record Create(String table) implements Ddl {}

  record Truncate(String table) implements Ddl {}

  /** The steps are in order, and one name can be in several. */
  record Rename(List<Step> steps) implements Ddl {
    /** One "a TO b". */
    public record Step(String from, String to) {}
  }

  /** A DROP TABLE, or a statement that is not understood: any table with such a name is suspect. */
  record Replace(List<String> names) implements Ddl {}
}
