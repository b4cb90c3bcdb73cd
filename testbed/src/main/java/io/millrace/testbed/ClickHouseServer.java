package io.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A real ClickHouse, and a client for it that shares no code with the sink. */
public record ClickHouseServer(String url, String username, String password) {
  /** A user with no password, who may only read. */
  public static final String READER = "millrace_reader";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static ClickHouseServer named(String url, Map<String, String> env) {
    return new ClickHouseServer(
        url,
        Objects.requireNonNullElse(env.get("MILLRACE_TEST_CLICKHOUSE_USER"), "default"),
        Objects.requireNonNullElse(env.get("MILLRACE_TEST_CLICKHOUSE_PASSWORD"), ""));
  }

  /** The answer as ClickHouse prints it, tab-separated by default, without its last newline. */
  public String query(String sql) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/?wait_end_of_query=1"))
            .header("X-ClickHouse-User", username)
            .header("X-ClickHouse-Key", password)
            .POST(HttpRequest.BodyPublishers.ofString(sql, UTF_8))
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
      if (response.statusCode() != 200) {
        throw new IOException(response.body());
      }
      return response.body().replaceFirst("\n\\z", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public List<String> lines(String sql) {
    return query(sql).lines().toList();
  }
}
