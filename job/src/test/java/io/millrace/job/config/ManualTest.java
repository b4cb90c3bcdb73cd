package io.millrace.job.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final Path ROOT = Path.of("..");

  @Test
  void theExampleIsValid() {
    Pipeline pipeline =
        Pipeline.read(ROOT.resolve("examples/shop.yaml"), Map.of("CLICKHOUSE_PASSWORD", "x"));
    assertThat(pipeline.sink().settings().targetOf("customers")).isEqualTo("people");
  }

  @Test
  void everyKeyIsDocumented() throws Exception {
    String page = Files.readString(ROOT.resolve("docs/pipeline-file.md"));
    for (Section.Keys keys : Section.Keys.values()) {
      if (keys != Section.Keys.POSITION) {
        assertThat(keys.names()).allMatch(key -> page.contains("`" + key + "`"));
      }
    }
  }
}
