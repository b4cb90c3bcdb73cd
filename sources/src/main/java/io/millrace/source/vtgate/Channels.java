package io.millrace.source.vtgate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.millrace.model.Tls;
import io.millrace.source.VitessAccess;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Opens the gRPC channel to vtgate, with its TLS and credentials. */
final class Channels {
  /** Far above Vitess's own 16 MiB, so that raising the limit there is enough. */
  private static final int MAX_MESSAGE_BYTES = 1 << 30;

  private Channels() {}

  static ManagedChannel open(String endpoint, VitessAccess access, NetworkThread thread) {
    int colon = endpoint.lastIndexOf(':');
    return thread
        .serve(
            NettyChannelBuilder.forAddress(
                endpoint.substring(0, colon),
                Integer.parseInt(endpoint.substring(colon + 1)),
                credentialsOf(access.tls())))
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headersOf(access)))
        .directExecutor()
        .disableRetry()
        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
        // Errors travel as metadata, and Vitess quotes whole statements in them.
        .maxInboundMetadataSize(1 << 20)
        .keepAliveTime(30, TimeUnit.SECONDS)
        .build();
  }

  private static ChannelCredentials credentialsOf(@Nullable Tls tls) {
    if (tls == null) {
      return InsecureChannelCredentials.create();
    }
    TlsChannelCredentials.Builder credentials =
        TlsChannelCredentials.newBuilder().trustManager(tls.trustManagers());
    return (tls.key() == null ? credentials : credentials.keyManager(tls.keyManagers())).build();
  }

  private static Metadata headersOf(VitessAccess access) {
    Metadata headers = new Metadata();
    String password = access.password().reveal();
    Map<String, String> values =
        access.username().isEmpty()
            ? Map.of()
            : access.auth() == VitessAccess.Auth.STATIC
                ? Map.of("username", access.username(), "password", password)
                : Map.of(
                    "authorization",
                    "Basic "
                        + Base64.getEncoder()
                            .encodeToString((access.username() + ":" + password).getBytes(UTF_8)));
    values.forEach(
        (name, value) ->
            headers.put(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER), value));
    return headers;
  }
}
