package io.millrace.benchmark.contender;

import io.millrace.testbed.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the processes of the test bed's servers. */
final class Processes {
  private Processes() {}

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** As given in an environment variable, such as a profiler's. */
  static List<String> options(String variable) {
    return Stream.of(System.getenv().getOrDefault(variable, "").split(" "))
        .filter(option -> !option.isEmpty())
        .toList();
  }

  static List<ProcessHandle> javaOf(Sandbox.Server server) {
    return server
        .guard()
        .descendants()
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .toList();
  }

  static void requireRunning(Sandbox.Server server) throws IOException {
    if (server.hasExited()) {
      throw new IOException(server.name() + " has ended:\n" + server.tail());
    }
  }
}
