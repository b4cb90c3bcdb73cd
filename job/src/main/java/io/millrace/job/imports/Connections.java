package io.millrace.job.imports;

import static java.util.Objects.requireNonNull;

import io.millrace.job.config.Placeholders;
import io.millrace.transform.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes how the two servers are reached. Credentials become placeholders. */
record Connections(PipelineText file, Accounts fromSource, Accounts fromSink) {
  private static final String INDENT = "  ";

  /** The properties of ClickHouse's client that name PEM files, each with its key under 'tls'. */
  private static final List<Map.Entry<String, String>> PEM_FILES =
      List.of(
          Map.entry("sslrootcert", "ca"), Map.entry("sslcert", "cert"), Map.entry("sslkey", "key"));

  void writeVtgate() {
    fromSource
        .take("database.user", "vitess.database.user")
        .ifPresent(
            user -> {
              secret("username", user.value(), "VITESS_USER");
              fromSource
                  .take("database.password", "vitess.database.password")
                  .ifPresent(password -> secret("password", password.value(), "VITESS_PASSWORD"));
            });
    // PlanetScale's connector has no option for these, and its host may be hidden in a placeholder.
    if (fromSource
        .options()
        .text("connector.class", "")
        .toLowerCase(Locale.ROOT)
        .contains("planetscale")) {
      file.entry(INDENT, "tls", "true");
      file.entry(INDENT, "auth", "basic");
    }
    fromSource
        .take("vitess.cells")
        .ifPresent(
            cells -> {
              file.append("  cells:\n");
              cells
                  .list()
                  .forEach(
                      cell ->
                          file.append(
                              "    - " + PipelineText.scalar(Placeholders.translate(cell)) + "\n"));
            });
  }

  void writeClickHouse() {
    Optional<Option> hostname = fromSink.take("hostname");
    Optional<SinkAddress> address = hostname.map(Option::value).flatMap(SinkAddress::parse);
    Optional<Option> ssl = fromSink.take("ssl");
    String port = fromSink.value("port", "8443");
    if (hostname.isPresent() && address.isEmpty()) {
      file.note(
          INDENT,
          "'hostname' is more than a host and may hold a secret, so it is not copied here. Set CLICKHOUSE_URL.");
    } else if (address.filter(SinkAddress::hadMore).isPresent()) {
      file.note(
          INDENT,
          "What follows the host in 'hostname' may hold a secret, so it is not copied here.");
    }
    String url =
        address
            .map(
                found ->
                    (found.scheme().isEmpty() ? schemeOf(ssl) : found.scheme())
                        + found.withPort(port))
            .orElse("${env:CLICKHOUSE_URL}");
    file.entry(INDENT, "url", url);
    file.entry(INDENT, "database", fromSink.value("database", "default"));

    Optional<String> inHostname = address.filter(SinkAddress::hadCredentials).map(found -> "");
    fromSink
        .take("username")
        .ifPresentOrElse(
            user -> file.entry(INDENT, "username", user.value()),
            () -> inHostname.ifPresent(hidden -> secret("username", hidden, "CLICKHOUSE_USER")));
    fromSink
        .take("password")
        .map(Option::value)
        .or(() -> inHostname)
        .ifPresent(password -> secret("password", password, "CLICKHOUSE_PASSWORD"));
    if (!url.startsWith("http://")) {
      writeCertificates();
    }
    fromSink
        .take("keeperOnCluster", "clusterName")
        .ifPresent(cluster -> file.entry(INDENT, "cluster", cluster.value()));
  }

  private String schemeOf(Optional<Option> ssl) {
    if (ssl.filter(option -> option.value().contains("${")).isPresent()) {
      file.note(INDENT, "'ssl' is a placeholder. Set CLICKHOUSE_SCHEME to https or http.");
      return "${env:CLICKHOUSE_SCHEME}://";
    }
    return fromSink.options().bool("ssl", false) ? "https://" : "http://";
  }

  private void writeCertificates() {
    Map<String, String> properties = new HashMap<>();
    for (String pair : fromSink.options().text("jdbcConnectionProperties", "").split("[?&]")) {
      String[] parts = pair.strip().split("\\s*=\\s*", 2);
      if (!parts[0].isEmpty()) {
        properties.put(parts[0].toLowerCase(Locale.ROOT), parts.length == 2 ? parts[1] : "");
      }
    }
    List<Map.Entry<String, String>> named =
        PEM_FILES.stream().filter(pem -> properties.containsKey(pem.getKey())).toList();
    file.append(named.isEmpty() ? "" : "  tls:\n");
    for (Map.Entry<String, String> pem : named) {
      String path = requireNonNull(properties.remove(pem.getKey()));
      if (path.contains("-----")) {
        file.note(
            "    ", "'" + pem.getKey() + "' is PEM text, which is not copied here. Name its file.");
      } else {
        file.entry("    ", pem.getValue(), path);
      }
    }
    properties.remove("ssl", "true");
    properties.computeIfPresent(
        "sslmode", (key, mode) -> mode.equalsIgnoreCase("strict") ? null : mode);
    if (properties.isEmpty()) {
      fromSink.take("jdbcConnectionProperties");
    }
  }

  private void secret(String key, String typed, String variable) {
    // In Debezium Server's ${NAME:default}, the default is the secret itself.
    String value =
        Placeholders.translate(
            typed.replaceFirst(
                "^\\$\\{(?!(?:ENV|FILE|DIR):)([A-Z_][A-Z\\d_]*):[^}]*}$", "\\${$1}"));
    boolean placeholder = value.matches("\\$\\{(env|file):[^}]*}");
    if (!placeholder) {
      file.note(INDENT, "The " + key + " is not copied here. Set " + variable + ".");
    }
    file.entry(INDENT, key, placeholder ? value : "${env:" + variable + "}");
  }
}
