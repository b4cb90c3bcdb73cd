package io.millrace.benchmark.contender;

import io.millrace.testbed.Programs;
import io.millrace.testbed.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** One Kafka broker and one Connect worker, with the settings in {@code benchmarks/connect}. */
public final class KafkaStack implements AutoCloseable {
  private static final Path SETTINGS = Programs.checkout().resolve("benchmarks/connect");
  private static final Path JARS = Programs.checkout().resolve("benchmarks/target");

  private final Sandbox sandbox;
  private final Map<String, String> places;
  private final String bootstrap;
  private final String rest;
  private final List<Sandbox.Server> servers;
  private final Admin admin;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public KafkaStack(Sandbox sandbox) throws Exception {
    this.sandbox = sandbox;
    bootstrap = "127.0.0.1:" + sandbox.freePort();
    rest = "http://127.0.0.1:" + sandbox.freePort();
    places =
        Map.of(
            "broker",
            bootstrap,
            "controller",
            "127.0.0.1:" + sandbox.freePort(),
            "rest",
            rest,
            "data",
            sandbox.dir().toString(),
            "plugins",
            JARS.resolve("plugins").toString());
    String broker = file("broker.properties");
    Sandbox.Server format =
        start(
            "format",
            "kafka.tools.StorageTool",
            "format",
            "--standalone",
            "-t",
            Uuid.randomUuid().toString(),
            "-c",
            broker);
    Sandbox.await(
        format,
        () -> Files.exists(sandbox.dir().resolve("kafka/meta.properties")) && format.hasExited());
    servers =
        List.of(
            start("broker", "kafka.Kafka", broker),
            start(
                "connect",
                "org.apache.kafka.connect.cli.ConnectStandalone",
                file("worker.properties")));
    Sandbox.await(servers.get(1), () -> call("GET", "/connectors", "").equals("[]"));
    admin = Admin.create(Map.of("bootstrap.servers", bootstrap));
  }

  /** A file of settings, with each <code>${name}</code> filled in. */
  static String settings(String name, Map<String, String> values) throws IOException {
    return StringSubstitutor.replace(Files.readString(SETTINGS.resolve(name)), values);
  }

  String bootstrap() {
    return bootstrap;
  }

  Admin admin() {
    return admin;
  }

  List<Sandbox.Server> servers() {
    return servers;
  }

  /** Of Connect's REST interface. */
  String call(String method, String path, String json) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(rest + path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json))
            .build();
    HttpResponse<String> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (response.statusCode() >= 300) {
      throw new IOException(method + " " + path + " failed: " + response.body());
    }
    return response.body();
  }

  private String file(String name) throws IOException {
    return Files.writeString(sandbox.dir().resolve(name), settings(name, places)).toString();
  }

  private Sandbox.Server start(String name, String... program) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Processes.java(),
                "@" + SETTINGS.resolve("jvm.options"),
                "-cp",
                JARS.resolve("kafka") + "/*"));
    command.addAll(List.of(program));
    return sandbox.start(name, Map.of(), command);
  }

  @Override
  public void close() {
    admin.close();
  }
}
