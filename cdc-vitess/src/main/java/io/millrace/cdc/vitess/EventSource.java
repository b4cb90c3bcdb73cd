package io.millrace.cdc.vitess;

import io.millrace.source.VitessSource;
import io.millrace.source.enumerator.EnumeratorState;
import io.millrace.source.split.StateSerializer;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A {@link VitessSource} whose shards all go to the first reader. Flink CDC keeps one schema per
 * table and goes by the order of events, so a truncate must come before any shard's rows.
 */
record EventSource(VitessSource source, TypeChoice types)
    implements Source<Event, KeyspaceSplit, EnumeratorState> {

  @Override
  public Boundedness getBoundedness() {
    return source.getBoundedness();
  }

  @Override
  public SourceReader<Event, KeyspaceSplit> createReader(SourceReaderContext context) {
    return new EventReader(
        source.createReader(context), new Translator(types), context.getIndexOfSubtask());
  }

  @Override
  public SplitEnumerator<KeyspaceSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<KeyspaceSplit> context) {
    return new KeyspaceEnumerator(source.createEnumerator(new FirstReaderContext(context)));
  }

  @Override
  public SplitEnumerator<KeyspaceSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<KeyspaceSplit> context, EnumeratorState state) {
    return new KeyspaceEnumerator(source.restoreEnumerator(new FirstReaderContext(context), state));
  }

  @Override
  public SimpleVersionedSerializer<KeyspaceSplit> getSplitSerializer() {
    return new StateSerializer<>(KeyspaceSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return source.getEnumeratorCheckpointSerializer();
  }
}
