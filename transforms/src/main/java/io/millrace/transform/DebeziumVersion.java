package io.millrace.transform;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The release of Debezium whose behaviour is wanted.
 *
 * @param stated whether the user named it
 */
public record DebeziumVersion(int major, int minor, String text, boolean stated)
    implements Serializable {
  /** The one that the tests compare with. */
  public static final DebeziumVersion ASSUMED = new DebeziumVersion(3, 5, "3.5.0.Final", false);

  /**
   * @throws IllegalArgumentException if the text is no version
   */
  public static DebeziumVersion parse(String text) {
    Matcher parts = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})(\\.[\\w.-]+)?").matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a version of Debezium is written like 2.7 or 3.5.0.Final");
    }
    return new DebeziumVersion(
        Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), text, true);
  }

  public boolean atLeast(int otherMajor, int otherMinor) {
    return major > otherMajor || (major == otherMajor && minor >= otherMinor);
  }
}
