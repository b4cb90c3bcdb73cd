package io.millrace.sink.target;

import io.millrace.sink.target.TargetRecord.Storage;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's engine and clauses as ClickHouse prints them. CREATE TABLE ... AS keeps columns,
 * indexes and projections, but not the TTL and the settings that the user may have added.
 */
record TableClauses(String text) {
  private static final Pattern CLAUSE =
      Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|`(?:[^`\\\\]|\\\\.)*+`| (TTL|SETTINGS) ");

  /** A likeness must not share the table's place in Keeper. */
  String unreplicated() {
    return withoutPath(text).replaceFirst("^Replicated", "");
  }

  /** A likeness has no rows, so it needs no TTL either. */
  String withoutKeys() {
    return engine().replaceFirst("^Replicated", "")
        + " ORDER BY tuple() PARTITION BY tuple()"
        + from("SETTINGS");
  }

  String with(TargetDesign design, Storage before) {
    Storage next = design.storage();
    String ttl =
        Objects.equals(before.ttl(), next.ttl())
            ? from("TTL")
                .substring(0, Math.max(0, from("TTL").length() - from("SETTINGS").length()))
            : next.ttl() == null ? "" : " TTL " + next.ttl();
    return "%s ORDER BY %s PARTITION BY %s%s%s"
        .formatted(
            engine(),
            next.orderBy(),
            Objects.requireNonNullElse(next.partitionBy(), "tuple()"),
            ttl,
            from("SETTINGS"));
  }

  /** With no Keeper path, so that a new table gets one of its own. */
  private String engine() {
    String plain = withoutPath(text);
    return plain.substring(0, plain.indexOf(')') + 1);
  }

  private static String withoutPath(String engine) {
    return engine.replaceFirst(
        "^((?:Replicated|Shared)\\w+\\()'(?:[^'\\\\]|\\\\.)*+', '(?:[^'\\\\]|\\\\.)*+'(?:, )?",
        "$1");
  }

  /** From a keyword to the end; empty without it. */
  private String from(String keyword) {
    for (Matcher found = CLAUSE.matcher(text); found.find(); ) {
      if (keyword.equals(found.group(1))) {
        return text.substring(found.start());
      }
    }
    return "";
  }
}
