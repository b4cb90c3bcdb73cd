package io.millrace.testbed;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Real servers: those named in the environment, or else its own, started on first use. */
public final class TestBed implements AutoCloseable {
  private final Map<String, String> env = System.getenv();
  private final Programs programs;
  private final Sandbox sandbox;
  private @Nullable ClickHouseProcess clickHouse;
  private @Nullable VitessCluster cluster;

  public TestBed() throws IOException, InterruptedException {
    programs = Programs.install();
    sandbox = new Sandbox();
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  public ClickHouseServer startClickHouse() throws IOException, InterruptedException {
    String url = env.get("MILLRACE_TEST_CLICKHOUSE");
    return url == null ? ownClickHouse().server() : ClickHouseServer.named(url, env);
  }

  /** For tests that kill it, whatever the environment names. */
  public ClickHouseProcess ownClickHouse() throws IOException, InterruptedException {
    if (clickHouse == null) {
      clickHouse = new ClickHouseProcess(sandbox, programs("clickhouse", "libchdb"));
      clickHouse.start();
    }
    return clickHouse;
  }

  /** For tests that change its topology, whatever the environment names. */
  public VitessCluster ownCluster() throws IOException, InterruptedException {
    if (cluster == null) {
      cluster = new VitessCluster(sandbox, programs("vitess"));
    }
    return cluster;
  }

  private Programs programs(String... alternatives) throws IOException, InterruptedException {
    return Stream.of(alternatives).anyMatch(name -> programs.find(name).isPresent())
        ? programs
        : Programs.install("--all");
  }

  /** Adds those that it lacks. A cluster named in the environment must already have them. */
  public Vitess startVitess(Keyspace... keyspaces) throws IOException, InterruptedException {
    String grpc = env.get("MILLRACE_TEST_VTGATE");
    if (grpc == null) {
      return ownCluster().add(List.of(keyspaces));
    }
    return new Vitess(
        grpc,
        required("MILLRACE_TEST_VTGATE_MYSQL"),
        required("MILLRACE_TEST_VTCTLD"),
        env.getOrDefault("MILLRACE_TEST_VTCTLDCLIENT", "vtctldclient"));
  }

  private String required(String name) throws IOException {
    String value = env.get(name);
    if (value == null) {
      throw new IOException("MILLRACE_TEST_VTGATE is set, so set " + name + " too, as host:port.");
    }
    return value;
  }

  @Override
  public void close() throws IOException {
    sandbox.close();
  }
}
