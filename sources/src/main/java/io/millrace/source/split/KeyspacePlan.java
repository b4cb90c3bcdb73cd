package io.millrace.source.split;

import io.millrace.model.GtidSet;
import io.millrace.model.Lineage;
import io.millrace.model.Progress.Status;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * What the readers are to read. They open no stream until they have it, after a restore too.
 *
 * @param firstTables the tables that existed at the first start
 */
public record KeyspacePlan(
    String keyspace, List<String> shards, List<String> firstTables, Map<String, Entry> tables)
    implements SourceEvent {

  /**
   * @param since for each shard that is read, where the generation begins. It is fixed here, not by
   *     the readers, so that a reader that restarts skips nothing more.
   * @param lineage that of the shard which has come furthest
   */
  public record Entry(TablePlan plan, Map<String, Since> since, Lineage lineage, Status status)
      implements Serializable {

    public Entry with(Lineage nextLineage, Status nextStatus) {
      return new Entry(plan, since, nextLineage, nextStatus);
    }
  }

  /**
   * @param storage the table's storage id there, if MySQL shows one
   */
  public record Since(GtidSet position, @Nullable StorageId storage) implements Serializable {}
}
