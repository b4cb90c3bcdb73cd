package io.millrace.job.config;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/** Reads YAML as editors save it. Errors give the line but never quote it: it may hold a secret. */
final class YamlFile {
  static final int MAX_BYTES = 1 << 20;

  private static final Pattern QUOTED_OR_SPACING =
      Pattern.compile(
          "(?m)(?<=[ \u00A0\\[{,])(?:'[^'\r\n]*+'|\"[^\"\r\n]*+\")|(?<=^|[:,-])([ \u00A0]++)");

  private YamlFile() {}

  static Value read(Path file, Map<String, String> environment) {
    Value.Origin origin = new Value.Origin(file.toString(), environment);
    return new Value(origin, parse(decode(bytesOf(file), file), file.toString()), "the file");
  }

  static Node parse(String text, String file) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(10_000);
    try {
      Node root = new Yaml(options).compose(new StringReader(text));
      if (root == null) {
        throw new InvalidPipeline(file + ": the file is empty. 'millrace init' writes one.");
      }
      return root;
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

  private static byte[] bytesOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new InvalidPipeline(file + ": a pipeline file may have at most 1 MiB.");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new InvalidPipeline(file + ": there is no such file. 'millrace init' writes one.");
    } catch (AccessDeniedException e) {
      throw new InvalidPipeline(file + ": this user may not read it.");
    } catch (IOException e) {
      throw new InvalidPipeline(file + ": it cannot be read: " + e.getMessage() + ".");
    }
  }

  private static String decode(byte[] bytes, Path file) {

    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean failed =
        charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String decoded = text.flip().toString();
    if (failed) {
      throw new InvalidPipeline(
          "%s:%s: this line is not UTF-8. Save the file as UTF-8."
              .formatted(file, (decoded + ".").lines().count()));
    }
    // Text pasted from a web page is often laid out with no-break spaces.
    return QUOTED_OR_SPACING
        .matcher(decoded.replaceFirst("^\uFEFF", ""))
        .replaceAll(found -> found.group(1) == null ? "$0" : " ".repeat(found.group(1).length()))
        .replaceAll("(?m)(?<![ \t\u00A0])[ \t\u00A0]++$", "");
  }

  /** Without a byte-order mark, UTF-16 shows in the zero byte of its first character. */
  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int mark = (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    if (mark == 0xFEFF || bytes[0] == 0) {
      return UTF_16BE;
    }
    return mark == 0xFFFE || bytes[1] == 0 ? UTF_16LE : UTF_8;
  }
}
