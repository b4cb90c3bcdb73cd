package io.millrace.source.split;

import io.millrace.model.Finding;
import io.millrace.model.Progress;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.jspecify.annotations.Nullable;

/**
 * A shard's state at a completed checkpoint. A stale table in it asks for a new generation, and
 * since every checkpoint repeats that, no restore can lose the request. The same goes for its end.
 *
 * @param ended the split, once it has a journal
 * @param findings the warnings that this attempt has met
 * @param broken why each table that is to be paused cannot go on
 */
public record ShardReport(
    String shard,
    Progress.Shard progress,
    @Nullable ShardSplit ended,
    List<Finding> findings,
    Map<String, Finding> broken)
    implements SourceEvent {}
