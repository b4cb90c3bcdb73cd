package io.millrace.cdc.vitess;

import io.millrace.source.split.ShardSplit;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/** Shows the enumerator a parallelism of one, so that it deals every shard to the first reader. */
record FirstReaderContext(SplitEnumeratorContext<KeyspaceSplit> flink)
    implements SplitEnumeratorContext<ShardSplit> {

  @Override
  public int currentParallelism() {
    return 1;
  }

  @Override
  public void assignSplits(SplitsAssignment<ShardSplit> splits) {
    splits
        .assignment()
        .forEach(
            (reader, shards) ->
                flink.assignSplit(new KeyspaceSplit(shards, Translator.State.EMPTY), reader));
  }

  @Override
  public SplitEnumeratorMetricGroup metricGroup() {
    return flink.metricGroup();
  }

  @Override
  public void sendEventToSourceReader(int reader, SourceEvent event) {
    flink.sendEventToSourceReader(reader, event);
  }

  @Override
  public Map<Integer, ReaderInfo> registeredReaders() {
    return flink.registeredReaders();
  }

  @Override
  public void signalNoMoreSplits(int reader) {
    flink.signalNoMoreSplits(reader);
  }

  @Override
  public <T> void callAsync(Callable<T> work, BiConsumer<T, Throwable> handler) {
    flink.callAsync(work, handler);
  }

  @Override
  public <T> void callAsync(
      Callable<T> work, BiConsumer<T, Throwable> handler, long delay, long period) {
    flink.callAsync(work, handler, delay, period);
  }

  @Override
  public void runInCoordinatorThread(Runnable work) {
    flink.runInCoordinatorThread(work);
  }
}
