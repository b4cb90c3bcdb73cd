package io.millrace.cdc.vitess;

import io.millrace.model.PipelineStop;
import io.millrace.model.StreamEvent;
import io.millrace.source.split.ShardSplit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** The source's own reader, with a {@link Translator} behind it. It runs in the task thread. */
@SuppressWarnings("try") // The interface's close declares Exception.
record EventReader(SourceReader<StreamEvent, ShardSplit> shards, Translator translator, int subtask)
    implements SourceReader<Event, KeyspaceSplit> {

  @Override
  public void start() {
    shards.start();
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Event> output) throws Exception {
    try {
      return shards.pollNext(new Translating(translator, output));
    } catch (PipelineStop stop) {
      throw new SuppressRestartsException(stop);
    }
  }

  @Override
  public List<KeyspaceSplit> snapshotState(long checkpoint) {
    List<ShardSplit> splits = shards.snapshotState(checkpoint);
    return subtask == 0 ? List.of(new KeyspaceSplit(splits, translator.snapshot())) : List.of();
  }

  @Override
  public void addSplits(List<KeyspaceSplit> splits) {
    if (subtask != 0) {
      throw new IllegalStateException(
          "Flink gave the keyspace to reader " + subtask + ", and not to the first");
    }
    for (KeyspaceSplit split : splits) {
      translator.restore(split.tables());
      shards.addSplits(split.shards());
    }
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return shards.isAvailable();
  }

  @Override
  public void notifyNoMoreSplits() {
    shards.notifyNoMoreSplits();
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    shards.handleSourceEvents(event);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    shards.notifyCheckpointComplete(checkpoint);
  }

  @Override
  public void close() throws Exception {
    shards.close();
  }

  /** Flink CDC's pipelines have no event time, so one output serves all splits. */
  private record Translating(Translator translator, ReaderOutput<Event> out)
      implements ReaderOutput<StreamEvent> {

    @Override
    public void collect(StreamEvent event) {
      translator.translate(event, out::collect);
    }

    @Override
    public void collect(StreamEvent event, long timestamp) {
      collect(event);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
      out.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
      out.markIdle();
    }

    @Override
    public void markActive() {
      out.markActive();
    }

    @Override
    public SourceOutput<StreamEvent> createOutputForSplit(String split) {
      return this;
    }

    @Override
    public void releaseOutputForSplit(String split) {}
  }
}
