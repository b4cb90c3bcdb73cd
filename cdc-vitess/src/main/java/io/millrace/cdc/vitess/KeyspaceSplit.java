package io.millrace.cdc.vitess;

import io.millrace.source.split.ShardSplit;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/** Shards with the schemas that they share, as one split so that no rescaling parts them. */
record KeyspaceSplit(List<ShardSplit> shards, Translator.State tables) implements SourceSplit {

  @Override
  public String splitId() {
    return "keyspace";
  }
}
