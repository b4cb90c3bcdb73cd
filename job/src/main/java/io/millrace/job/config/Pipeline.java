package io.millrace.job.config;

import io.millrace.sink.ClickHouseSink;
import io.millrace.source.VitessSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A pipeline file, read and checked.
 *
 * @param listsTables whether the file has a {@code tables} key
 */
public record Pipeline(
    VitessSource source,
    ClickHouseSink sink,
    Duration checkpointInterval,
    int parallelism,
    boolean listsTables) {

  /**
   * @throws InvalidPipeline at the first mistake
   */
  public static Pipeline read(Path file, Map<String, String> environment) {
    return PipelineReader.read(YamlFile.read(file, environment));
  }

  public String name() {
    return sink.settings().pipeline();
  }
}
