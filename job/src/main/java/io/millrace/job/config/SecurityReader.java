package io.millrace.job.config;

import io.millrace.job.config.Section.Keys;
import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.source.VitessAccess;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads how servers are reached: TLS and credentials. */
final class SecurityReader {

  private SecurityReader() {}

  static VitessAccess vitessAccess(Section source, String endpoint) {
    VitessAccess usual = VitessAccess.usualFor(endpoint);
    Optional<Value> tls = source.find("tls");
    Optional<Value> user = source.find("username");
    if (source.find("password").isPresent() && user.isEmpty()) {
      throw source.get("password").error("'password' needs a 'username'.");
    }
    return source
        .get("endpoint")
        .checked(
            () ->
                new VitessAccess(
                    tls.isPresent() ? tls(tls.get()) : usual.tls(),
                    source
                        .find("auth")
                        .map(value -> value.choice(VitessAccess.Auth.class))
                        .orElse(usual.auth()),
                    user.map(Value::text).orElse(""),
                    new Secret(source.find("password").map(Value::exactText).orElse("")),
                    source.find("cells").map(Value::texts).orElse(usual.cells()),
                    source
                        .find("mysql-endpoint")
                        .map(value -> PipelineReader.address(value, "unused:1"))
                        .orElse(usual.mysqlEndpoint())));
  }

  /** True, false, or a mapping of files. */
  static @Nullable Tls tls(Value value) {
    if (value.isScalar()) {
      return value.isUnfilled() || value.bool() ? Tls.SYSTEM : null;
    }
    Section tls = new Section(value, Keys.TLS);
    if (value.origin().placeholders().lenient()) {
      return Tls.SYSTEM;
    }
    return value.checked(
        () ->
            new Tls(
                tls.find("ca").map(SecurityReader::pem).orElse(null),
                tls.find("cert").map(SecurityReader::pem).orElse(null),
                tls.find("key").map(SecurityReader::pem).map(Secret::new).orElse(null)));
  }

  /** The text itself, or a path from the pipeline file's folder. */
  private static String pem(Value value) {
    String text = value.text();
    if (text.contains("-----BEGIN")) {
      return text;
    }
    try {
      return TextFile.read(
          Path.of(value.origin().file()).resolveSibling(text), Tls.MAX_PEM_BYTES, "a PEM file");
    } catch (InvalidPipeline | InvalidPathException unreadable) {
      // It may be a key that has lost its first line, so it is not quoted.
      throw value.error(
          value.name() + " must be PEM text, or the path of a PEM file that this user can read.");
    }
  }
}
