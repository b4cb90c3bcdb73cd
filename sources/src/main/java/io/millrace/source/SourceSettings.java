package io.millrace.source;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a {@link VitessSource} reads. {@link VitessSource.Builder} explains the parts.
 *
 * @param otherTables whether tables that {@code tables} does not name are read too
 */
public record SourceSettings(
    String endpoint,
    String keyspace,
    TabletType tabletType,
    Start start,
    List<TableSelection> tables,
    boolean otherTables,
    List<Pattern> excludedTables,
    Duration retryTimeout)
    implements Serializable {

  public SourceSettings {
    tables = List.copyOf(tables);
    excludedTables = List.copyOf(excludedTables);
  }

  public boolean excludes(String table) {
    return excludedTables.stream().anyMatch(pattern -> pattern.matcher(table).matches());
  }
}
