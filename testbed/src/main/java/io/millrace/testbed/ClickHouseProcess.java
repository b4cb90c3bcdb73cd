package io.millrace.testbed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ClickHouse of the test bed's own, which can be killed and started again on its data. */
public final class ClickHouseProcess {
  /**
   * Of the user millrace_writer, who has only the grants that the manual lists, on
   * millrace_granted.
   */
  public static final String WRITER_PASSWORD = "clickhouse-s3cret";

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
          <millrace_writer>
            <password>%s</password><profile>default</profile><quota>default</quota>
            <grants>
              <query>GRANT SELECT, INSERT, ALTER TABLE, CREATE TABLE, DROP TABLE, CREATE VIEW, DROP VIEW ON millrace_granted.*</query>
              <query>GRANT TABLE ENGINE ON ReplacingMergeTree</query>
              <query>GRANT SELECT ON system.projections</query>
            </grants>
          </millrace_writer>
        </users>
      </clickhouse>
      """;

  /** The embedded build serves HTTP for as long as one query runs. */
  private static final String SERVE =
      "SYSTEM START LISTEN HTTP; SELECT sleepEachRow(1) FROM system.numbers"
          + " SETTINGS max_block_size = 1 FORMAT Null";

  private final Sandbox sandbox;
  private final ClickHouseServer server;
  private final List<String> command;
  private Sandbox.@Nullable Server process;

  ClickHouseProcess(Sandbox sandbox, Programs programs) throws IOException {
    this.sandbox = sandbox;
    int port = sandbox.freePort();
    Path data = sandbox.dir().resolve("clickhouse");
    Path users =
        Files.writeString(sandbox.dir().resolve("users.xml"), USERS.formatted(WRITER_PASSWORD));
    Path config =
        Files.writeString(
            sandbox.dir().resolve("clickhouse.xml"), CONFIG.formatted(port, data, users));
    command =
        programs.find("clickhouse").isPresent()
            ? List.of(programs.get("clickhouse"), "server", "--config-file=" + config)
            : List.of(
                programs.get("python"),
                Programs.checkout().resolve("testbed/embedded_clickhouse.py").toString(),
                programs.get("libchdb"),
                "--config-file=" + config,
                "--path=" + data,
                "--query=" + SERVE);
    server = new ClickHouseServer("http://127.0.0.1:" + port, "default", "");
  }

  public ClickHouseServer server() {
    return server;
  }

  public void start() throws IOException, InterruptedException {
    process = sandbox.start("clickhouse", Map.of("TZ", "America/St_Johns"), command);
    Sandbox.await(process, () -> server.query("SELECT 1").equals("1"));
  }

  /** As kill -9 does. */
  public void kill() throws IOException {
    requireNonNull(process).kill();
  }
}
