package io.millrace.job.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSchemaTest {

  private static final Path ROOT = Path.of("..");
  private static final String LEAST =
      "source: {endpoint: 'a:1', keyspace: k}\nsink: {url: 'http://a'}\n";

  private final JsonNode document =
      new ObjectMapper().readTree(ROOT.resolve("pipeline.schema.json").toFile());
  private final JsonSchema schema =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012).getSchema(document);

  @TempDir Path dir;

  JsonSchemaTest() throws IOException {}

  @ParameterizedTest
  @EnumSource(Section.Keys.class)
  void hasTheKeysThatTheReaderHas(Section.Keys keys) {
    JsonNode section =
        keys == Section.Keys.FILE
            ? document
            : document.at("/$defs/" + keys.name().toLowerCase(Locale.ROOT));
    assertThat(
            section
                .path("properties")
                .propertyStream()
                .map(entry -> entry.getKey().replace('_', '-')))
        .as("the keys in pipeline.schema.json")
        .containsExactlyInAnyOrderElementsOf(keys.names());
    assertThat(section.path("additionalProperties").asBoolean(true)).isFalse();
  }

  /** The reader lists its choices when it is given none of them. */
  @Test
  void hasTheChoicesThatTheReaderHas() throws IOException {
    Map<String, String> files =
        Map.of(
            "source", "source: {endpoint: 'a:1', keyspace: k, %s: x}\nsink: {url: 'http://a'}",
            "sink", "source: {endpoint: 'a:1', keyspace: k}\nsink: {url: 'http://a', %s: x}",
            "job", LEAST + "job: {%s: x}",
            "table", LEAST + "tables: [{name: t, %s: x}]",
            "column", LEAST + "tables: [{name: t, column-settings: {c: {%s: x}}}]");
    int compared = 0;
    for (Map.Entry<String, String> section : files.entrySet()) {
      for (Map.Entry<String, JsonNode> key :
          document.at("/$defs/" + section.getKey() + "/properties").properties()) {
        JsonNode choices = key.getValue().at("/anyOf/0/enum");
        if (choices.isArray()) {
          Path file =
              Files.writeString(dir.resolve("p.yaml"), section.getValue().formatted(key.getKey()));
          String listed =
              choices
                  .valueStream()
                  .map(choice -> choice.asText().toLowerCase(Locale.ROOT))
                  .distinct()
                  .collect(joining(", "));
          assertThatThrownBy(() -> Pipeline.read(file, Map.of()))
              .hasMessageContaining("one of " + listed + ", not");
          compared++;
        }
      }
    }
    assertThat(compared).isGreaterThan(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.yaml", "flattened/pipeline.yaml", "unwrapped/pipeline.yaml"})
  void acceptsTheExamples(String example) throws IOException {
    assertThat(
            schema.validate(
                Files.readString(ROOT.resolve("examples").resolve(example)), InputFormat.YAML))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tabels: [a]",
        "tables: [{mode: log}]",
        "tables: [{name: a, mode: append}]",
        "job: {parallelism: 0}",
        "job: {retry-timeout: 5}"
      })
  void refusesMistakes(String line) {
    assertThat(schema.validate(LEAST, InputFormat.YAML)).isEmpty();
    assertThat(schema.validate(LEAST + line, InputFormat.YAML)).isNotEmpty();
  }
}
