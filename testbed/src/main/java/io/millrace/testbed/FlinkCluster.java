package io.millrace.testbed;

import io.millrace.testbed.Sandbox.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A standalone cluster of Flink's own distribution, with the checkout's {@code flink-conf}. */
public final class FlinkCluster implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Sandbox sandbox;
  private final String bin;
  private final Path dir;
  private final int restPort;
  private final Map<String, String> env;
  private final List<String> options;
  private final List<Server> processes = new ArrayList<>();

  /**
   * @param secrets what the client, or an application's JobManager, has in its environment
   */
  public FlinkCluster(Sandbox sandbox, Map<String, String> secrets)
      throws IOException, InterruptedException {
    this.sandbox = sandbox;
    bin = Programs.install("--flink").get("flink") + "/bin/";
    restPort = sandbox.freePort();
    dir = Files.createDirectory(sandbox.dir().resolve("flink-" + restPort));
    env = new HashMap<>(secrets);
    env.putAll(
        Map.of(
            "FLINK_CONF_DIR",
            Programs.checkout().resolve("flink-conf").toString(),
            "FLINK_LOG_DIR",
            dir.toString(),
            "FLINK_PID_DIR",
            dir.toString(),
            "JAVA_HOME",
            System.getProperty("java.home"),
            "JVM_ARGS",
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
    options =
        Stream.of(
                "rest.port=" + restPort,
                "jobmanager.rpc.port=" + sandbox.freePort(),
                "io.tmp.dirs=" + dir,
                "web.tmpdir=" + dir,
                "execution.checkpointing.dir=file:" + dir + "/checkpoints",
                "execution.checkpointing.savepoint-dir=file:" + dir + "/savepoints",
                "metrics.fetcher.update-interval=200ms")
            .flatMap(option -> Stream.of("-D", option))
            .toList();
  }

  /** Holds its checkpoints and savepoints. */
  public Path dir() {
    return dir;
  }

  public void startSession(int taskManagers) throws IOException, InterruptedException {
    start("jobmanager.sh", List.of(), taskManagers);
  }

  public void startApplication(Path jar, String mainClass, String... arguments)
      throws IOException, InterruptedException {
    start(
        "standalone-job.sh",
        Stream.concat(
                Stream.of("--jars", jar.toString(), "--job-classname", mainClass),
                Stream.of(arguments))
            .toList(),
        1);
  }

  /** Runs {@code flink ACTION ...} to its end, and returns what it printed. */
  public String client(String action, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        Stream.of(List.of(bin + "flink", action), options, List.of(arguments))
            .flatMap(List::stream)
            .toList();
    Server client = sandbox.start("flink-" + action + "-" + System.nanoTime(), env, command);
    Sandbox.await(client, client::hasExited);
    return Files.readString(client.log());
  }

  /** A page of the REST interface, which is all that Flink's UI shows. */
  public String get(String path) throws IOException, InterruptedException {
    return HTTP.send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path)).build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }

  /** Those of the JobManager and all TaskManagers. */
  public String logs() throws IOException {
    StringBuilder logs = new StringBuilder();
    for (Server process : processes) {
      logs.append(Files.readString(process.log()));
    }
    return logs.toString();
  }

  private void start(String script, List<String> arguments, int taskManagers)
      throws IOException, InterruptedException {
    launch(script, arguments);
    for (int count = 0; count < taskManagers; count++) {
      launch("taskmanager.sh", List.of());
    }
    Sandbox.await(
        processes.get(0), () -> get("/overview").contains("\"taskmanagers\":" + taskManagers));
  }

  private void launch(String script, List<String> arguments) throws IOException {
    List<String> command =
        Stream.of(List.of(bin + script, "start-foreground"), options, arguments)
            .flatMap(List::stream)
            .toList();
    processes.add(sandbox.start(dir.getFileName() + "-" + processes.size(), env, command));
  }

  @Override
  public void close() throws IOException {
    for (Server process : processes) {
      process.kill();
    }
  }
}
