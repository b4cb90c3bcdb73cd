package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.testbed.ClickHouseServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** Stands before the real ClickHouse and keeps every inserted row, which merges would hide. */
final class InsertSpy implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<byte[]> bodies = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private final String upstream;

  private final UnaryOperator<String> rewriter;

  InsertSpy(String upstream) throws IOException {
    this(upstream, UnaryOperator.identity());
  }

  /**
   * @param rewriter sees each statement that is no insert, and gives the one to run
   */
  InsertSpy(String upstream, UnaryOperator<String> rewriter) throws IOException {
    this.rewriter = rewriter;
    this.upstream = upstream;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::forward);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** The rows sent to targets, by column, as ClickHouse reads them. */
  List<Map<String, String>> rows(ClickHouseServer clickHouse) throws IOException {
    List<Map<String, String>> rows = new ArrayList<>();
    for (byte[] body : bodies) {
      String data = HexFormat.of().withPrefix("\\x").formatHex(body);
      for (String line :
          clickHouse.lines(
              "SELECT * FROM format(RowBinaryWithNamesAndTypes, '"
                  + data
                  + "') FORMAT JSONEachRow")) {
        Map<String, String> row = new LinkedHashMap<>();
        new ObjectMapper()
            .readTree(line)
            .forEachEntry((name, value) -> row.put(name, value.asText()));
        rows.add(row);
      }
    }
    return rows;
  }

  private void forward(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    String query = String.valueOf(exchange.getRequestURI().getQuery());
    if (query.contains("INSERT") && !new String(body, UTF_8).contains("source_table")) {
      bodies.add(body);
    } else if (!query.contains("INSERT")) {
      body = rewriter.apply(new String(body, UTF_8)).getBytes(UTF_8);
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(upstream + exchange.getRequestURI()))
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (name.matches("(?i)x-.*|authorization")) {
                request.header(name, values.get(0));
              }
            });
    try (exchange) {
      HttpResponse<byte[]> answer =
          client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      answer
          .headers()
          .map()
          .forEach(
              (name, values) -> {
                if (name.matches("(?i)x-.*")) {
                  exchange.getResponseHeaders().add(name, values.get(0));
                }
              });
      exchange.sendResponseHeaders(answer.statusCode(), 0);
      exchange.getResponseBody().write(answer.body());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new IOException(e));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
