package io.millrace.source;

import io.millrace.model.Secret;
import io.millrace.model.Tls;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the source reaches vtgate.
 *
 * @param tls null for plain text
 * @param username empty for no credentials
 * @param cells where vtgate may pick tablets; empty for its own cell
 * @param mysqlEndpoint vtgate's MySQL port as host:port, if queries are to go there and not over
 *     gRPC
 */
public record VitessAccess(
    @Nullable Tls tls,
    Auth auth,
    String username,
    Secret password,
    List<String> cells,
    @Nullable String mysqlEndpoint)
    implements Serializable {
  public static final VitessAccess OPEN =
      new VitessAccess(null, Auth.STATIC, "", new Secret(""), List.of(), null);

  /** How credentials are sent. */
  public enum Auth {
    /** As Vitess's {@code --grpc-auth-mode static} takes them. */
    STATIC,
    /** As HTTP's Basic, which PlanetScale takes. */
    BASIC
  }

  public VitessAccess {
    cells = List.copyOf(cells);
    if (auth == Auth.STATIC && !(username + password.reveal()).matches("[ -~]*")) {
      throw new IllegalArgumentException(
          "gRPC can carry a user name and a password only in printable ASCII");
    }
  }

  /**
   * What is usual for an endpoint: PlanetScale's hosts need their own settings, and others none.
   */
  public static VitessAccess usualFor(String endpoint) {
    String host = endpoint.replaceFirst(":\\d+$", "");
    return host.toLowerCase(Locale.ROOT).endsWith(".psdb.cloud")
        ? new VitessAccess(
            Tls.SYSTEM,
            Auth.BASIC,
            "",
            new Secret(""),
            List.of("planetscale_operator_default"),
            host + ":3306")
        : OPEN;
  }
}
