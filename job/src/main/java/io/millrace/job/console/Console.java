package io.millrace.job.console;

import io.millrace.model.Finding;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** What the user sees: results and progress on one stream, problems on the other. */
public record Console(PrintWriter out, PrintWriter err) {

  public void say(String line) {
    print(out, line);
  }

  public void complain(String line) {
    print(err, line);
  }

  /**
   * Prints findings, errors last, and then the settings that would answer them.
   *
   * @param listsTables whether the pipeline file has a {@code tables} key
   */
  public void report(List<Finding> findings, boolean listsTables) {
    findings.stream().filter(finding -> !finding.isError()).forEach(f -> complain(f.toString()));
    findings.stream().filter(Finding::isError).forEach(finding -> complain(finding.toString()));
    List<String> entries = SettingsYaml.tables(findings);
    if (!entries.isEmpty()) {
      complain(
          listsTables
              ? "\nTo apply the fixes, merge this into the pipeline file's tables:\n"
              : "\nTo apply the fixes, add this to the pipeline file:\n");
      complain("tables:");
      entries.forEach(this::complain);
      if (!listsTables) {
        complain("  - name: \"*\"  # every other table");
      }
    }
  }

  /** "1 row", "1,234 rows". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** Names and values come from databases, and must not be able to steer a terminal. */
  private static void print(PrintWriter stream, String line) {
    stream.println(line.replaceAll("[\\p{Cc}&&[^\\n]]", "?"));
    stream.flush();
  }
}
