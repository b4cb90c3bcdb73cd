package io.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A real ClickHouse, and a client for it that shares no code with the sink. */
public record ClickHouseServer(String url, String username, String password) {
  /** A user with no password, who may only read. */
  public static final String READER = "millrace_reader";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static final String CONFIG =
      """
      <clickhouse>
        <logger><level>warning</level><console>1</console></logger>
        <listen_host>127.0.0.1</listen_host>
        <http_port>%d</http_port>
        <path>%s/</path>
        <timezone>America/St_Johns</timezone>
        <users_config>%s</users_config>
      </clickhouse>
      """;

  private static final String USERS =
      """
      <clickhouse>
        <profiles><default/></profiles>
        <quotas><default/></quotas>
        <users>
          <default><password/><profile>default</profile><quota>default</quota></default>
          <millrace_reader>
            <password/><profile>default</profile><quota>default</quota>
            <grants><query>GRANT SELECT ON *.*</query></grants>
          </millrace_reader>
        </users>
      </clickhouse>
      """;

  /** The embedded build serves HTTP for as long as one query runs. */
  private static final String SERVE =
      "SYSTEM START LISTEN HTTP; SELECT sleepEachRow(1) FROM system.numbers"
          + " SETTINGS max_block_size = 1 FORMAT Null";

  static ClickHouseServer named(String url, Map<String, String> env) {
    return new ClickHouseServer(
        url,
        Objects.requireNonNullElse(env.get("MILLRACE_TEST_CLICKHOUSE_USER"), "default"),
        Objects.requireNonNullElse(env.get("MILLRACE_TEST_CLICKHOUSE_PASSWORD"), ""));
  }

  static ClickHouseServer start(Sandbox sandbox, Programs programs)
      throws IOException, InterruptedException {
    int port = sandbox.freePort();
    Path data = sandbox.dir().resolve("clickhouse");
    Path users = Files.writeString(sandbox.dir().resolve("users.xml"), USERS);
    Path config =
        Files.writeString(
            sandbox.dir().resolve("clickhouse.xml"), CONFIG.formatted(port, data, users));
    List<String> command =
        programs.find("clickhouse").isPresent()
            ? List.of(programs.get("clickhouse"), "server", "--config-file=" + config)
            : List.of(
                programs.get("python"),
                Programs.checkout().resolve("testbed/embedded_clickhouse.py").toString(),
                programs.get("libchdb"),
                "--config-file=" + config,
                "--path=" + data,
                "--query=" + SERVE);
    ClickHouseServer server = new ClickHouseServer("http://127.0.0.1:" + port, "default", "");
    Sandbox.await(
        sandbox.start("clickhouse", Map.of("TZ", "America/St_Johns"), command),
        () -> server.query("SELECT 1").equals("1"));
    return server;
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
