package io.millrace.benchmark.contender;

import static java.util.stream.Collectors.joining;

import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Form;
import io.millrace.model.Json;
import io.millrace.testbed.Programs;
import io.millrace.testbed.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shipped jar with the JVM's defaults, as the launcher starts it, and a heap of 512 MiB.
 *
 * @param warm null for a process of its own, started by the launcher
 * @param job the pipeline file's section of that name
 */
public record Millrace(Sandbox sandbox, @Nullable WarmJvm warm, Form form, Map<String, Object> job)
    implements Contender {
  static final String HEAP = "-Xmx512m";

  @Override
  public Run start(Task task) throws Exception {
    if (form != Form.REPLICA) {
      task.targets().createTables();
    }
    String name = task.targets().database();
    Path file =
        Files.writeString(sandbox.dir().resolve(name + ".yaml"), Json.write(pipeline(task)));
    if (warm != null) {
      return warm.run(file);
    }
    String launcher = Programs.checkout().resolve("millrace").toString();
    return new ServerRun(
        sandbox.start(name, Map.of("JAVA_OPTS", HEAP), List.of(launcher, "run", file.toString())));
  }

  private Map<String, Object> pipeline(Task task) {
    Backlog backlog = task.backlog();
    Map<String, Object> pipeline = new HashMap<>();
    pipeline.put(
        "source",
        Map.of(
            "endpoint",
            task.endpoint(),
            "keyspace",
            backlog.keyspace(),
            "tablet-type",
            "primary",
            "start",
            backlog.isCopy() ? "copy" : backlog.start()));
    pipeline.put(
        "sink",
        Map.of("url", task.targets().server().url(), "database", task.targets().database()));
    pipeline.put("job", job);
    pipeline.put("name", task.targets().database());
    if (form != Form.REPLICA) {
      Map<String, String> transform = new HashMap<>(form.transform());
      transform.put("name", "chain");
      pipeline.put(
          "transforms",
          List.of(
              transform,
              Map.of(
                  "name",
                  "converter",
                  "type",
                  "org.apache.kafka.connect.json.JsonConverter",
                  "schemas.enable",
                  "false")));
      String topics =
          backlog.rowset().tableNames().stream()
              .map(table -> "bench." + backlog.keyspace() + "." + table + "=" + table)
              .collect(joining(","));
      pipeline.put(
          "connect",
          Map.of(
              "source", Map.of("topic.prefix", "bench"), "sink", Map.of("topic2TableMap", topics)));
    }
    return pipeline;
  }

  private record ServerRun(Sandbox.Server server) implements Run {
    @Override
    public List<ProcessHandle> processes() {
      return Processes.javaOf(server);
    }

    @Override
    public void requireRunning() throws IOException {
      Processes.requireRunning(server);
    }

    @Override
    public void close() throws IOException {
      server.kill();
    }
  }
}
