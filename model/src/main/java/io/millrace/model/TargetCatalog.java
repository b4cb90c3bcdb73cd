package io.millrace.model;

import java.io.Serializable;
import java.util.Collection;
import java.util.Map;

/**
 * Reads the user's own tables. Any method may throw {@link TransientFailure} or {@link
 * PipelineStop}.
 */
public interface TargetCatalog extends AutoCloseable {

  /** Opens a catalog where the job runs. */
  interface Factory extends Serializable {
    TargetCatalog open();
  }

  /**
   * The CREATE statement of each table and view, by its name.
   *
   * @param only the names to look for; empty for all
   */
  Map<String, String> definitions(String database, Collection<String> only);

  /** The time zone of the columns that name none. */
  String zone();

  @Override
  void close();
}
