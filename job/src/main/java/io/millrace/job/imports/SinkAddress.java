package io.millrace.job.imports;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sink connector's 'hostname', into which people also paste whole URLs.
 *
 * @param scheme with its "://", or empty
 * @param authority the host, and the port if there is one
 * @param hadCredentials whether a user or a password stood before the host
 * @param hadMore whether a path or a query followed it
 */
record SinkAddress(String scheme, String authority, boolean hadCredentials, boolean hadMore) {
  /** An "@" after a "?" may end a password or stand in one, so such a text does not match. */
  private static final Pattern URL =
      Pattern.compile("(\\w+://)?+([^?]*@)?+((?:\\$\\{[^}]*}|[\\w.:\\[\\]-])++)([/?#][^@]*)?");

  /** Empty if the host cannot be told from what may be a secret. */
  static Optional<SinkAddress> parse(String hostname) {
    Matcher parts = URL.matcher(hostname);
    return parts.matches()
        ? Optional.of(
            new SinkAddress(
                requireNonNullElse(parts.group(1), ""),
                parts.group(3),
                parts.group(2) != null,
                requireNonNullElse(parts.group(4), "").length() > 1))
        : Optional.empty();
  }

  String withPort(String usual) {
    return authority.matches(".*:(\\d+|\\$\\{[^}]*})") ? authority : authority + ":" + usual;
  }
}
