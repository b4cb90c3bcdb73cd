package io.millrace.job.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in ${env:NAME}, ${file:PATH} and ${file:PATH:KEY}.
 *
 * @param lenient whether files stay unread, and what is missing becomes a plain word
 */
public record Placeholders(Map<String, String> environment, boolean lenient) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)}");

  /** Connect's ${provider:[path:]key}, and a shell's ${NAME} and ${NAME:-default}. */
  private static final Pattern FOREIGN =
      Pattern.compile("\\$\\{(?:([A-Z_][A-Z\\d_]*)(?::-([^}]*))?|([^:}]+):([^}]*))}");

  private static final int MAX_FILE_BYTES = 1 << 20;

  static Placeholders strict(Map<String, String> environment) {
    return new Placeholders(environment, false);
  }

  public static Placeholders lenient(Map<String, String> environment) {
    return new Placeholders(environment, true);
  }

  /**
   * @param keepsOthers whether a ${...} that is none of ours stays as it is
   * @throws IllegalArgumentException with the end of a sentence about the value
   */
  String fill(String text, boolean keepsOthers) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found -> {
              String reference = found.group(1);
              if (reference == null) {
                return "\\${";
              }
              String[] parts = reference.strip().split("\\s*:\\s*", 2);
              if (parts.length == 2 && parts[0].matches("(?i)env|file")) {
                return Matcher.quoteReplacement(
                    parts[0].length() == "env".length() ? variable(parts[1]) : file(parts[1]));
              } else if (keepsOthers) {
                return "$0";
              }
              throw new IllegalArgumentException(
                  "has a placeholder that is not ${env:NAME} or ${file:PATH}. Write $${ for a plain ${.");
            });
  }

  boolean leavesUnfilled(String text) {
    return lenient
        && !fillForeign(text)
            .equals(
                FOREIGN
                    .matcher(text)
                    .replaceAll(found -> Matcher.quoteReplacement(known(found).orElse(""))));
  }

  /**
   * For a connector's file. The same placeholder gives the same word everywhere, so names still
   * match.
   */
  public String fillForeign(String text) {
    return FOREIGN
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    known(found)
                        .orElse(wordOf(requireNonNullElse(found.group(1), found.group(4))))));
  }

  /** Whether the text is one placeholder of a connector's file, whose value is not known. */
  public boolean isUnknown(String text) {
    Matcher found = FOREIGN.matcher(text.strip());
    return found.matches() && known(found).isEmpty();
  }

  /**
   * A connector's placeholders as a pipeline file writes them. Those of other providers become
   * variables.
   */
  public static String translate(String text) {
    return FOREIGN
        .matcher(text)
        .replaceAll(
            found -> {
              String provider = requireNonNullElse(found.group(3), "env").toLowerCase(Locale.ROOT);
              String reference = requireNonNullElse(found.group(1), found.group(4));
              return Matcher.quoteReplacement(
                  switch (provider) {
                    case "env", "file" -> "${" + provider + ":" + reference + "}";
                    case "dir", "directory" ->
                        "${file:" + reference.replaceFirst(":([^:]*)$", "/$1") + "}";
                    default ->
                        "${env:"
                            + reference
                                .replaceAll("[^A-Za-z0-9]+", "_")
                                .replaceAll("^_|_$", "")
                                .toUpperCase(Locale.ROOT)
                            + "}";
                  });
            });
  }

  private Optional<String> known(MatchResult found) {
    String name =
        found.group(1) != null
            ? found.group(1)
            : found.group(3).equalsIgnoreCase("env") ? found.group(4).strip() : "";
    return Optional.ofNullable(environment.get(name)).or(() -> Optional.ofNullable(found.group(2)));
  }

  private static String wordOf(String reference) {
    return reference.replaceFirst("^.*:", "").replaceAll("\\W", "_");
  }

  private String variable(String name) {
    if (!environment.containsKey(name) && !lenient) {
      throw new IllegalArgumentException(
          "needs the environment variable " + name + ", which is not set.");
    }
    return environment.getOrDefault(name, wordOf(name));
  }

  /** A whole file without its last newline, or one key of a properties file, as in Connect. */
  private String file(String reference) {
    if (lenient) {
      return wordOf(reference);
    }
    String[] parts = reference.split(":", 2);
    try {
      String text = TextFile.read(Path.of(parts[0]), MAX_FILE_BYTES, "a secret's file");
      if (parts.length == 1) {
        return text.replaceFirst("\n\\z", "");
      }
      return PropertiesFile.read(text, parts[0]).stream()
          .filter(option -> option.key().equals(parts[1]))
          .reduce((earlier, later) -> later)
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "needs the key " + parts[1] + ", which " + parts[0] + " lacks."))
          .value();
    } catch (InvalidPipeline unreadable) {
      throw new IllegalArgumentException("needs " + unreadable.getMessage(), unreadable);
    }
  }
}
