package io.millrace.job.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads JSON as people write it, into the same nodes as YAML, so that each value knows its line.
 */
final class LooseJson {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build();

  private LooseJson() {}

  static boolean looksLikeIt(String text) {
    return text.replaceFirst("(?s)^(?:\\s++|(?://|#)[^\\n]*+|/\\*.*?\\*/)*+", "")
        .matches("(?s)[{\\[].*");
  }

  /** Each value at the top level. */
  static List<Node> parseAll(String text, String file) {
    // A template may have a placeholder where a number will be.
    String quoted =
        text.replaceAll("(?<=\")(\\s*:\\s*)(\\$\\{[^}\"\\n]*})(?=\\s*[,}\\n])", "$1\"$2\"");
    List<Node> values = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(quoted)) {
      while (parser.nextToken() != null) {
        values.add(read(parser, file));
      }
    } catch (IOException e) {
      // The parser quotes what it stumbled over, so only its opening words are used.
      String problem =
          e instanceof JsonProcessingException json
              ? json.getOriginalMessage().replaceFirst("(?s)\\s*['(:].*", "")
              : "it cannot be read";
      int line =
          e instanceof JsonProcessingException json && json.getLocation() != null
              ? json.getLocation().getLineNr()
              : 1;
      throw new InvalidPipeline(
          "%s:%s: this is not valid JSON: %s. Check the commas and quotes, and write each backslash twice."
              .formatted(file, line, problem));
    }
    return values;
  }

  private static Node read(JsonParser parser, String file) throws IOException {
    Mark mark = new Mark(file, 0, parser.currentTokenLocation().getLineNr() - 1, 0, new int[0], 0);
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      List<NodeTuple> entries = new ArrayList<>();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        Node key = read(parser, file);
        parser.nextToken();
        entries.add(new NodeTuple(key, read(parser, file)));
      }
      return new MappingNode(Tag.MAP, true, entries, mark, mark, DumperOptions.FlowStyle.FLOW);
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser, file));
      }
      return new SequenceNode(Tag.SEQ, true, items, mark, mark, DumperOptions.FlowStyle.FLOW);
    }
    String text = parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText();
    return new ScalarNode(Tag.STR, text, mark, mark, DumperOptions.ScalarStyle.DOUBLE_QUOTED);
  }
}
