package io.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;

/** A scratch folder and the processes that use it. None of them outlives this JVM, unless kept. */
public final class Sandbox implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

  private final Path dir;
  private final Process folderGuard;
  private final List<Server> servers = new ArrayList<>();
  private final Set<Integer> ports = new HashSet<>();

  /** A process and all that it forks. */
  public record Server(String name, Process guard, Path log, Path exitFile) {
    /** Ends the processes as kill -9 does. */
    public void kill() throws IOException {
      guard.getOutputStream().close();
      guard.onExit().join();
    }

    /** Whether the first process has ended; what it forked may still run. */
    public boolean hasExited() {
      return Files.exists(exitFile);
    }

    /** The last lines that the process printed. */
    public String tail() throws IOException {
      List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - 15), lines.size()));
    }

    boolean hasSucceeded() throws IOException {
      return hasExited() && Files.readString(exitFile).strip().equals("0");
    }
  }

  public Sandbox() throws IOException {
    // MySQL's socket path must stay short, which rules out the deep TMPDIR of some systems.
    dir = Files.createTempDirectory(Path.of("/tmp"), "millrace-");
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.createFile(dir.resolve("running"));
    folderGuard = guard(List.of()).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
  }

  public Path dir() {
    return dir;
  }

  /** A free loopback port, below the range from which outgoing connections take theirs. */
  public synchronized int freePort() throws IOException {
    for (int attempt = 0; attempt < 1000; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(16_000, 32_000);
      if (ports.add(port) && isFree(port)) {
        return port;
      }
    }
    throw new IOException("No free loopback port between 16000 and 32000.");
  }

  public synchronized Server start(String name, Map<String, String> env, List<String> command)
      throws IOException {
    Path log = dir.resolve(name + ".log");
    Path exitFile = dir.resolve(name + ".exit");
    Files.deleteIfExists(exitFile);
    ProcessBuilder builder =
        guard(command).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(env);
    builder.environment().put("GUARD_NAME", name);
    Server server = new Server(name, builder.start(), log, exitFile);
    servers.add(server);
    return server;
  }

  /** Waits until {@code ready} holds, and fails with the server's log if it ends or is late. */
  public static void await(Server server, Callable<Boolean> ready)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (true) {
      boolean exited = server.hasExited();
      String lastFailure = "";
      try {
        if (ready.call()) {
          return;
        }
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        lastFailure = " (" + e.getMessage() + ")";
      }
      if (exited || System.nanoTime() - deadline > 0) {
        throw new IOException(
            server.name() + " did not start" + lastFailure + ". Its log ends:\n" + server.tail());
      }
      Thread.sleep(100);
    }
  }

  /** Lets everything run on after this JVM, until the returned file is removed. */
  public synchronized Path keep() throws IOException {
    for (Server server : servers) {
      tellToKeep(server.guard());
    }
    tellToKeep(folderGuard);
    return dir.resolve("running");
  }

  @Override
  public synchronized void close() throws IOException {
    for (Server server : servers) {
      server.kill();
    }
    folderGuard.getOutputStream().close();
    folderGuard.onExit().join();
  }

  private static void tellToKeep(Process guard) throws IOException {
    if (guard.isAlive()) {
      guard.getOutputStream().write("keep\n".getBytes(UTF_8));
      guard.getOutputStream().flush();
    }
  }

  private ProcessBuilder guard(List<String> command) {
    List<String> guarded = new ArrayList<>();
    guarded.add(Programs.checkout().resolve("testbed/guard").toAbsolutePath().toString());
    guarded.add(dir.toString());
    guarded.addAll(command);
    return new ProcessBuilder(guarded).directory(dir.toFile()).redirectErrorStream(true);
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
