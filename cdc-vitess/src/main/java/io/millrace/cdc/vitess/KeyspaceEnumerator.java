package io.millrace.cdc.vitess;

import io.millrace.source.enumerator.EnumeratorState;
import io.millrace.source.split.ShardSplit;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.jspecify.annotations.Nullable;

/** The source's own enumerator, for splits of another type. */
record KeyspaceEnumerator(SplitEnumerator<ShardSplit, EnumeratorState> shards)
    implements SplitEnumerator<KeyspaceSplit, EnumeratorState> {

  @Override
  public void start() {
    shards.start();
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    shards.handleSplitRequest(reader, host);
  }

  @Override
  public void addSplitsBack(List<KeyspaceSplit> splits, int reader) {
    splits.forEach(split -> shards.addSplitsBack(split.shards(), reader));
  }

  @Override
  public void addReader(int reader) {
    shards.addReader(reader);
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    shards.handleSourceEvent(reader, event);
  }

  @Override
  public EnumeratorState snapshotState(long checkpoint) throws Exception {
    return shards.snapshotState(checkpoint);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    shards.notifyCheckpointComplete(checkpoint);
  }

  @Override
  public void close() throws IOException {
    shards.close();
  }
}
