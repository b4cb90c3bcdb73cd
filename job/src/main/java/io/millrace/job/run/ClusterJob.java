package io.millrace.job.run;

import io.millrace.job.config.Pipeline;
import io.millrace.model.PipelineStop;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** Submits a pipeline to the Flink cluster whose client has started this program. */
public final class ClusterJob {
  private ClusterJob() {}

  /** By the caller, so that no command pays for loading Flink only to ask. */
  public static boolean isStartedByFlink() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame
                            .getClassName()
                            .equals("org.apache.flink.client.program.PackagedProgram")));
  }

  /** Returns as Flink's client decides: at once if it is detached, and else when the job ends. */
  static void submit(Pipeline pipeline) {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    flink.configure(Topology.configurationOn(flink.getConfiguration().toMap(), pipeline));
    Topology.build(pipeline, flink);
    try {
      flink.execute();
    } catch (Exception failure) {
      // A cancelled job is no fault of Millrace's, and one that it stopped has said why.
      throw ExceptionUtils.findSerializedThrowable(
              failure, PipelineStop.class, ClusterJob.class.getClassLoader())
          .orElseGet(
              () ->
                  new PipelineStop(
                      "job-failed",
                      "",
                      "Flink has ended or refused the job: " + rootOf(failure),
                      "see Flink's log."));
    }
  }

  private static String rootOf(Throwable failure) {
    return failure.getCause() == null
        ? String.valueOf(failure).lines().findFirst().orElse("")
        : rootOf(failure.getCause());
  }
}
