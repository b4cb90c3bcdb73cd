package io.millrace.source.split;

import io.millrace.model.GtidSet;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * What the readers are to read. They open no stream until they have it, after a restore too.
 *
 * @param firstTables the tables that existed at the first start
 */
public record KeyspacePlan(
    String keyspace, List<String> shards, List<String> firstTables, Map<String, Entry> tables)
    implements SourceEvent {

  /**
   * @param since for each shard that is read, the position at which the generation begins. It is
   *     fixed here, not by the readers, so that a reader that restarts skips nothing more.
   */
  public record Entry(TablePlan plan, Map<String, GtidSet> since) implements Serializable {}
}
