package io.millrace.source.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.Json;
import io.millrace.model.PipelineStop;
import java.io.IOException;
import java.util.function.Function;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Stores state as the JSON of its records. Their component names are therefore a stored format:
 * changing one needs a new version, and a way to read the old.
 */
public final class StateSerializer<T> implements SimpleVersionedSerializer<T> {
  private static final int VERSION = 1;

  private final Class<T> type;

  private final Function<PipelineStop, T> onRefusal;

  public StateSerializer(Class<T> type) {
    this(
        type,
        refusal -> {
          throw refusal;
        });
  }

  /**
   * @param onRefusal what stands for state in another format
   */
  public StateSerializer(Class<T> type, Function<PipelineStop, T> onRefusal) {
    this.onRefusal = onRefusal;
    this.type = type;
  }

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(T state) {
    return Json.write(state).getBytes(UTF_8);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version != VERSION) {
      return onRefusal.apply(
          new PipelineStop(
              "state-version",
              "",
              "The saved state has format " + version + ", and this release reads " + VERSION + ".",
              "run the release that wrote it, or a later one."));
    }
    return Json.read(new String(bytes, UTF_8), type);
  }
}
