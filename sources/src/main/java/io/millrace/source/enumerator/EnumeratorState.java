package io.millrace.source.enumerator;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.millrace.model.PipelineStop;
import io.millrace.source.split.KeyspacePlan;
import io.millrace.source.split.ShardSplit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the enumerator keeps in a checkpoint.
 *
 * @param plan null until the keyspace has been surveyed
 * @param unassigned the splits that no reader holds
 * @param refusal why the saved state cannot be read. Flink can lose a failure that is thrown while
 *     it restores, and then hangs, so the enumerator fails once it runs.
 */
public record EnumeratorState(
    @Nullable KeyspacePlan plan,
    List<ShardSplit> unassigned,
    @JsonIgnore @Nullable PipelineStop refusal) {
  public EnumeratorState(@Nullable KeyspacePlan plan, List<ShardSplit> unassigned) {
    this(plan, unassigned, null);
  }

  public static EnumeratorState refused(PipelineStop why) {
    return new EnumeratorState(null, List.of(), why);
  }
}
