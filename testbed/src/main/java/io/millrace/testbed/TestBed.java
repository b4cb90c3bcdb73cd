package io.millrace.testbed;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Real servers: those named in the environment, or else its own, started on first use. */
public final class TestBed implements AutoCloseable {
  private final Map<String, String> env = System.getenv();
  private final Programs programs;
  private final Sandbox sandbox;

  public TestBed() throws IOException, InterruptedException {
    programs = Programs.install();
    sandbox = new Sandbox();
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  public ClickHouseServer startClickHouse() throws IOException, InterruptedException {
    String url = env.get("MILLRACE_TEST_CLICKHOUSE");
    return url == null
        ? ClickHouseServer.start(sandbox, programs)
        : ClickHouseServer.named(url, env);
  }

  /** A cluster named in the environment must already have these keyspaces. */
  public Vitess startVitess(Keyspace... keyspaces) throws IOException, InterruptedException {
    String grpc = env.get("MILLRACE_TEST_VTGATE");
    if (grpc == null) {
      return new VitessCluster(sandbox, programs).start(List.of(keyspaces));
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
