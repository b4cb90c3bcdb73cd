package io.millrace.source.split;

import io.millrace.model.Progress;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A shard's state at a completed checkpoint. A stale table in it asks for a new generation, and
 * since every checkpoint repeats that, no restore can lose the request.
 */
public record ShardReport(String shard, Progress.Shard progress) implements SourceEvent {}
