package io.millrace.job.run;

import io.millrace.job.config.Pipeline;
import io.millrace.model.PipelineStop;
import java.net.BindException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A pipeline on a Flink cluster inside this process, which listens on loopback only. */
final class LocalJob implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final StateDirectory state;
  private final MiniCluster cluster;
  private final JobID id;
  private final CompletableFuture<Optional<PipelineStop>> end;

  LocalJob(Pipeline pipeline, StateDirectory state, Optional<Path> restore, @Nullable Integer webUi)
      throws Exception {
    this.state = state;
    Configuration configuration = Topology.configuration(pipeline);
    addLocalSettings(configuration, webUi);
    restore.ifPresent(path -> configuration.set(StateRecoveryOptions.SAVEPOINT_PATH, uri(path)));
    StreamExecutionEnvironment flink = new StreamExecutionEnvironment(configuration);
    Topology.build(pipeline, flink);
    JobGraph graph = flink.getStreamGraph().getJobGraph();
    id = graph.getJobID();
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(pipeline.parallelism())
                .build());
    start(webUi);
    end =
        cluster
            .submitJob(graph)
            .thenCompose(submitted -> cluster.requestJobResult(id))
            .thenApply(
                result ->
                    result
                        .getSerializedThrowable()
                        .map(failure -> failure.deserializeError(getClass().getClassLoader())))
            .exceptionally(Optional::of)
            .thenApply(
                failure ->
                    failure.filter(cause -> savedDespite(cause).isEmpty()).map(this::explain));
  }

  /** Completes when the job has ended, with the reason if it failed. */
  CompletableFuture<Optional<PipelineStop>> end() {
    return end;
  }

  CompletableFuture<String> checkpoint() {
    return cluster.triggerCheckpoint(id);
  }

  CompletableFuture<String> stopWithSavepoint() {
    return cluster
        .stopWithSavepoint(id, uri(state.snapshots()), false, SavepointFormatType.CANONICAL)
        .exceptionallyCompose(
            failure ->
                savedDespite(failure)
                    .map(CompletableFuture::completedFuture)
                    .orElseGet(() -> CompletableFuture.failedFuture(failure)));
  }

  /**
   * The job can fail between its savepoint and its end. That loses nothing, since the sink has
   * nothing to commit.
   */
  private Optional<String> savedDespite(Throwable failure) {
    return ExceptionUtils.findSerializedThrowable(
            failure, StopWithSavepointStoppingException.class, getClass().getClassLoader())
        .map(StopWithSavepointStoppingException::getSavepointPath);
  }

  private void start(@Nullable Integer webUi) throws Exception {
    try {
      cluster.start();
    } catch (Exception e) {
      if (webUi != null && ExceptionUtils.findThrowable(e, BindException.class).isPresent()) {
        throw new PipelineStop("web-ui", "", "Port " + webUi + " is taken.", "choose another.");
      }
      throw e;
    }
  }

  private void addLocalSettings(Configuration configuration, @Nullable Integer webUi) {
    configuration
        .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, uri(state.snapshots()))
        .set(CoreOptions.TMP_DIRS, state.scratch().toString())
        .set(WebOptions.TMP_DIR, state.scratch().toString())
        .set(WebOptions.SUBMIT_ENABLE, false)
        .set(WebOptions.LOG_PATH, state.log().toString())
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.HOST, LOOPBACK)
        .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ZERO)
        // Both ends are this process, so a missed heartbeat means only that it was suspended.
        .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(7))
        .set(RestOptions.ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_PORT, webUi == null ? "0" : webUi.toString());
  }

  private PipelineStop explain(Throwable failure) {
    return ExceptionUtils.findSerializedThrowable(
            failure, PipelineStop.class, getClass().getClassLoader())
        .orElseGet(
            () -> {
              Throwable root = failure;
              while (root.getCause() != null) {
                root = root.getCause();
              }
              return new PipelineStop(
                  "job-failed",
                  "",
                  "Flink gave the job up: " + String.valueOf(root).lines().findFirst().orElse(""),
                  "see "
                      + state.log()
                      + ". If the saved state is damaged, use an empty --state-dir, which copies"
                      + " every table anew.");
            });
  }

  /** Flink's paths are not URL-encoded, unlike Java's URIs. */
  private static String uri(Path path) {
    return "file:" + path;
  }

  @Override
  public void close() {
    cluster.closeAsync().join();
  }
}
