package io.millrace.job.init;

import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.config.TextFile;
import io.millrace.model.Names;
import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.source.VitessAccess;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How init reaches a vtgate that wants TLS or a password. */
final class AccessOptions {
  private static final String PASSWORD = "VITESS_PASSWORD";

  @Option(
      names = "--username",
      paramLabel = "NAME",
      description = "vtgate's user. The password is read from $" + PASSWORD + ".")
  private String username = "";

  @Option(names = "--tls", description = "Use TLS, with the system's authorities.")
  private boolean tls;

  @Option(names = "--tls-ca", paramLabel = "FILE", description = "Use TLS, with this authority.")
  private @Nullable Path ca;

  VitessAccess access(String endpoint, Map<String, String> environment) {
    String password = username.isEmpty() ? "" : environment.get(PASSWORD);
    if (password == null) {
      throw new InvalidPipeline(
          "init: --username needs the password in the variable " + PASSWORD + ".");
    }
    VitessAccess usual = VitessAccess.usualFor(endpoint);
    Tls trust =
        ca != null
            ? new Tls(TextFile.read(ca, Tls.MAX_PEM_BYTES, "a PEM file"), null, null)
            : tls ? Tls.SYSTEM : usual.tls();
    return new VitessAccess(
        trust, usual.auth(), username, new Secret(password), usual.cells(), usual.mysqlEndpoint());
  }

  /** The same as keys of the pipeline file's source, a line each. */
  String yaml() {
    String login =
        username.isEmpty()
            ? ""
            : "username: " + Names.yaml(username) + "\npassword: ${env:" + PASSWORD + "}\n";
    return login
        + (ca != null
            ? "tls: {ca: " + Names.yaml(ca.toAbsolutePath().toString()) + "}\n"
            : tls ? "tls: true\n" : "");
  }
}
