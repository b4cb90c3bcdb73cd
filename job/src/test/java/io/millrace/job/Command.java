package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.console.Console;
import io.millrace.testbed.Programs;
import io.millrace.testbed.Sandbox;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A command under way, with what it has printed on both streams. */
abstract class Command {
  abstract String output() throws Exception;

  abstract boolean hasEnded();

  abstract int exitCode() throws Exception;

  /** As Ctrl-C does. */
  abstract void interrupt() throws Exception;

  /** Ends it whatever its state; a process gets kill -9. */
  abstract void abandon() throws Exception;

  String expect(int exitCode) throws Exception {
    return expect(exitCode, "");
  }

  String expect(int exitCode, String story) throws Exception {
    Scenario.eventually()
        .untilAsserted(() -> assertThat(hasEnded()).as("ended, after:%n%s", output()).isTrue());
    assertThat(exitCode()).as("exit code, after:%n%s%n%s", output(), story).isEqualTo(exitCode);
    assertThat(output()).doesNotContain("\tat ", "internal-error");
    return output();
  }

  Command await(String text) throws Exception {
    Scenario.eventually()
        .untilAsserted(
            () -> assertThat(hasEnded() || output().contains(text)).as(output()).isTrue());
    assertThat(output()).contains(text);
    return this;
  }

  String stop() throws Exception {
    interrupt();
    return expect(0);
  }

  static Command inThisJvm(String... arguments) {
    return inThisJvm(Map.of(), arguments);
  }

  static Command inThisJvm(Map<String, String> environment, String... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter both = new PrintWriter(text);
    CompletableFuture<Runnable> stopper = new CompletableFuture<>();
    CompletableFuture<Integer> exit =
        CompletableFuture.supplyAsync(
            () -> Main.execute(new Console(both, both), environment, stopper::complete, arguments),
            work -> new Thread(work, "command").start());
    return new Command() {
      private boolean interrupted;

      @Override
      String output() {
        return text.toString();
      }

      @Override
      boolean hasEnded() {
        return exit.isDone();
      }

      @Override
      int exitCode() {
        return exit.join();
      }

      @Override
      void interrupt() {
        CompletableFuture.anyOf(stopper, exit).join();
        // A second request would halt this JVM.
        if (!interrupted && !exit.isDone()) {
          interrupted = true;
          stopper.join().run();
        }
      }

      @Override
      void abandon() {
        interrupt();
        exit.join();
      }
    };
  }

  static Command ofJar(Sandbox sandbox, List<String> jvmOptions, String... arguments)
      throws Exception {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(jvmOptions);
    line.addAll(List.of("-jar", Programs.checkout().resolve("job/target/millrace.jar").toString()));
    line.addAll(List.of(arguments));
    Sandbox.Server process = sandbox.start("job-" + UUID.randomUUID(), Map.of(), line);
    return new Command() {
      @Override
      String output() throws Exception {
        return Files.readString(process.log());
      }

      @Override
      boolean hasEnded() {
        return process.hasExited();
      }

      @Override
      int exitCode() throws Exception {
        return Integer.parseInt(Files.readString(process.exitFile()).strip());
      }

      @Override
      void interrupt() throws Exception {
        long java =
            process
                .guard()
                .descendants()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow()
                .pid();
        // Under a shell's "&" every process ignores SIGINT for good; SIGTERM has the same handler.
        String kill = "if [[ $(trap -p INT) ]]; then kill -TERM $0; else kill -INT $0; fi";
        new ProcessBuilder("bash", "-c", kill, "" + java).start().waitFor();
      }

      @Override
      void abandon() throws Exception {
        process.kill();
      }
    };
  }
}
