package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * How a connection is secured. It holds PEM text and no paths, so that no other machine of a
 * cluster needs the files.
 *
 * @param ca the certificates to trust; null for Java's own
 * @param certificate the client's chain, for mutual TLS
 * @param key its key, in PKCS #8
 */
public record Tls(@Nullable String ca, @Nullable String certificate, @Nullable Secret key)
    implements Serializable {
  public static final Tls SYSTEM = new Tls(null, null, null);

  public static final int MAX_PEM_BYTES = 1 << 20;

  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]*)-----END");

  /**
   * @throws IllegalArgumentException if a part cannot be read; the message quotes none
   */
  public Tls {
    if ((certificate == null) != (key == null)) {
      throw new IllegalArgumentException("a client's cert and key go together");
    }
    Stream.of(ca, certificate).filter(Objects::nonNull).forEach(Tls::certificatesIn);
    if (key != null) {
      keyIn(key);
    }
  }

  public TrustManager[] trustManagers() {
    try {
      KeyStore store = null;
      if (ca != null) {
        store = emptyStore();
        for (Certificate trusted : certificatesIn(ca)) {
          store.setCertificateEntry("ca" + store.size(), trusted);
        }
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** None without a client certificate. */
  public KeyManager[] keyManagers() {
    if (certificate == null || key == null) {
      return new KeyManager[0];
    }
    try {
      KeyStore store = emptyStore();
      store.setKeyEntry(
          "client",
          keyIn(key),
          new char[0],
          certificatesIn(certificate).toArray(Certificate[]::new));
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, new char[0]);
      return factory.getKeyManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers(), trustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Whether a connection failed because the server's certificate is not trusted, which no retry
   * mends.
   */
  public static boolean isDistrust(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof CertificateException
            || failure instanceof javax.net.ssl.SSLPeerUnverifiedException
            || isDistrust(failure.getCause()));
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static List<Certificate> certificatesIn(String pem) {
    try {
      List<Certificate> found =
          List.copyOf(
              CertificateFactory.getInstance("X.509")
                  .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8))));
      if (!found.isEmpty()) {
        return found;
      }
    } catch (CertificateException unreadable) {
      // The same is said as of a file with none.
    }
    throw new IllegalArgumentException(
        "ca and cert must hold certificates in PEM, which start with -----BEGIN CERTIFICATE-----");
  }

  private static PrivateKey keyIn(Secret pem) {
    Matcher body = KEY.matcher(pem.reveal());
    for (String algorithm : body.find() ? List.of("RSA", "EC", "EdDSA") : List.<String>of()) {
      try {
        return KeyFactory.getInstance(algorithm)
            .generatePrivate(
                new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(body.group(1))));
      } catch (GeneralSecurityException | IllegalArgumentException otherAlgorithm) {
        // The next is tried.
      }
    }
    throw new IllegalArgumentException(
        "key must be in PKCS #8 with no passphrase. Convert it with 'openssl pkcs8 -topk8 -nocrypt -in KEY'");
  }
}
