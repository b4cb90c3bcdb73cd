package io.millrace.job.imports;

import io.millrace.job.config.Placeholders;
import io.millrace.model.Names;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.WordUtils;

/** A pipeline file in the writing, and the notes in it that the user must not miss. */
final class PipelineText {
  private static final int COMMENT_WIDTH = 94;

  private final StringBuilder file = new StringBuilder();
  private final List<String> notes = new ArrayList<>();

  String text() {
    return file.toString();
  }

  List<String> notes() {
    return notes;
  }

  void append(String text) {
    file.append(text);
  }

  void entry(String indent, String key, String value) {
    file.append(indent)
        .append(key)
        .append(": ")
        .append(scalar(Placeholders.translate(value.strip())))
        .append('\n');
  }

  void note(String indent, String text) {
    comment(indent, text);
    notes.add(text);
  }

  void comment(String indent, String text) {
    String plain = text.replaceAll("[\\p{Cc}\\u0085\\u2028\\u2029]", " ");
    WordUtils.wrap(plain, COMMENT_WIDTH - indent.length(), "\n  ", false)
        .lines()
        .forEach(line -> file.append(indent).append("# ").append(line).append('\n'));
  }

  /** Placeholders stay placeholders, so this is not {@link Names#yaml}. */
  static String scalar(String text) {
    if (text.matches("[\\w$][\\w$./@=,{}:-]*[\\w}]|\\w")
        && !text.matches("(?i)null|yes|no|on|off")) {
      return text;
    }
    return text.matches("[ -~]*")
        ? "'" + text.replace("'", "''") + "'"
        : Names.yaml(text).replace("$${", "${");
  }
}
