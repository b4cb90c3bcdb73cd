package io.millrace.source.enumerator;

import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardSplit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param plan null until the keyspace has been surveyed
 * @param unassigned the splits that no reader holds
 */
public record EnumeratorState(@Nullable KeyspacePlan plan, List<ShardSplit> unassigned) {}
