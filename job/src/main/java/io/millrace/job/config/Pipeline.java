package io.millrace.job.config;

import io.millrace.check.ConnectSettings;
import io.millrace.model.Mode;
import io.millrace.model.TableLayout;
import io.millrace.sink.ClickHouseSink;
import io.millrace.source.VitessSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file, read and checked.
 *
 * @param connect null unless a table may be in connect mode
 * @param listsTables whether the file has a {@code tables} key
 */
public record Pipeline(
    VitessSource source,
    ClickHouseSink sink,
    @Nullable ConnectSettings connect,
    Duration checkpointInterval,
    int parallelism,
    boolean listsTables) {

  /**
   * @throws InvalidPipeline at the first mistake
   */
  public static Pipeline read(Path file, Map<String, String> environment) {
    return PipelineReader.read(YamlFile.read(file, Placeholders.strict(environment)));
  }

  /** For a check that reaches no server, and so needs none of their secrets. */
  public static Pipeline readOffline(Path file, Map<String, String> environment) {
    return PipelineReader.read(YamlFile.read(file, Placeholders.lenient(environment)));
  }

  public boolean isInConnectMode(TableLayout layout) {
    return sink.settings().forLayout(layout).mode() == Mode.CONNECT;
  }

  public String name() {
    return sink.settings().pipeline();
  }
}
