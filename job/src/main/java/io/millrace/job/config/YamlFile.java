package io.millrace.job.config;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/** Reads YAML as editors save it. Errors give the line but never quote it: it may hold a secret. */
final class YamlFile {
  static final int MAX_BYTES = 1 << 20;

  private YamlFile() {}

  static Value read(Path file, Placeholders placeholders) {
    if (Files.notExists(file)) {
      throw new InvalidPipeline(file + ": there is no such file. 'millrace init' writes one.");
    }
    Value.Origin origin = new Value.Origin(file.toString(), placeholders);
    return new Value(
        origin,
        parse(TextFile.readStrictly(file, MAX_BYTES, "a pipeline file"), file.toString()),
        "the file");
  }

  static Node parse(String text, String file) {
    Node root = parsing(file, yaml -> yaml.compose(new StringReader(text)));
    if (root == null) {
      throw new InvalidPipeline(file + ": the file is empty. 'millrace init' writes one.");
    }
    return root;
  }

  /** Each document of a file that may have several. */
  static List<Node> parseAll(String text, String file) {
    List<Node> documents = new ArrayList<>();
    parsing(
        file,
        yaml -> {
          yaml.composeAll(new StringReader(text)).forEach(documents::add);
          return null;
        });
    return documents;
  }

  private static @Nullable Node parsing(String file, Function<Yaml, @Nullable Node> parser) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(10_000);
    try {
      return parser.apply(new Yaml(options));
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      throw new InvalidPipeline(
          "%s:%s: this is not valid YAML: %s."
              .formatted(file, mark == null ? 1 : mark.getLine() + 1, explain(e)));
    } catch (YAMLException e) {
      throw new InvalidPipeline(file + ": this is not valid YAML: " + e.getMessage() + ".");
    } catch (NumberFormatException e) {
      // The parser lets this through for an escape beyond the range of an int.
      throw new InvalidPipeline(
          file
              + ": this is not valid YAML: an escape names no character. Put values with backslashes in single quotes.");
    }
  }

  private static String explain(MarkedYAMLException e) {
    String problem = String.valueOf(e.getProblem());
    if (problem.contains("(TAB)")) {
      return "it has a tab. Indent with spaces";
    }
    if (problem.contains("cannot start any token")) {
      return "a line or value starts with @, ` or %. Remove a Markdown fence, or add quotes";
    }
    // The parser quotes what it stumbled over, so only its opening words are used.
    String opening =
        problem.replaceFirst("(?s)(,? but (found|got)|(?<=alias|handle) |[:(]| '[^']).*", "");
    Mark context = e.getContextMark();
    return opening.strip()
        + (context == null ? "" : ", in what starts at line " + (context.getLine() + 1))
        + ". Check the indentation, and put values with special characters in quotes";
  }
}
