package io.millrace.source.vtgate;

import static java.util.Objects.requireNonNull;

import io.millrace.model.Tls;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * Gives the MySQL driver the pipeline's certificates. By itself it would answer the password
 * challenge of a server that it does not trust, in the hope that the server then proves itself.
 */
public final class MySqlTls extends DefaultTlsSocketPlugin {
  private static final String TYPE = "millrace";

  /** The driver finds this class by name, so the certificates travel in its settings. */
  static void configure(Properties settings, Tls tls) {
    settings.put("sslMode", "verify-full");
    settings.put("tlsSocketType", TYPE);
    settings.put(TYPE, tls);
  }

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public TrustManager[] getTrustManager(
      Configuration settings, ExceptionFactory errors, HostAddress host) {
    return tlsOf(settings).trustManagers();
  }

  @Override
  public KeyManager[] getKeyManager(Configuration settings, ExceptionFactory errors) {
    return tlsOf(settings).keyManagers();
  }

  private static Tls tlsOf(Configuration settings) {
    return (Tls) requireNonNull(settings.nonMappedOptions().get(TYPE));
  }
}
