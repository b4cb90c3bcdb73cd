package io.millrace.job.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.check.schema.Script;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.config.TextFile;
import io.millrace.model.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Reads migrations as they are at a git revision, without touching the work tree. */
final class GitBase {
  private GitBase() {}

  static List<Script> read(List<Path> paths, String revision) {
    List<Script> scripts = new ArrayList<>();
    for (Path path : paths) {
      boolean whole = Files.isDirectory(path);
      Path folder = whole ? path : requireNonNull(path.toAbsolutePath().getParent());
      String commit =
          text(git(
                  folder,
                  revision,
                  "",
                  "rev-parse",
                  "--verify",
                  "--end-of-options",
                  revision + "^{commit}"))
              .strip();
      Map<String, String> blobs = new HashMap<>();
      for (String entry :
          text(git(
                  folder,
                  revision,
                  "",
                  "ls-tree",
                  "-r",
                  "-z",
                  commit,
                  "--",
                  whole ? "." : "./" + path.getFileName()))
              .split("\0")) {
        String[] parts = entry.split("[ \t]", 4);
        if (parts.length == 4 && parts[1].equals("blob")) {
          blobs.put(parts[3], parts[2]);
        }
      }
      List<String> names = whole ? Migrations.inOrder(blobs.keySet()) : List.copyOf(blobs.keySet());
      byte[] contents =
          git(
              folder,
              revision,
              names.stream().map(name -> blobs.get(name) + "\n").collect(joining()),
              "cat-file",
              "--batch");
      int at = 0;
      for (String name : names) {
        int start = ValueText.indexOf(contents, at, contents.length, '\n') + 1;
        int end = start + Integer.parseInt(ValueText.text(contents, at, start - 1).split(" ")[2]);
        scripts.add(
            Migrations.upHalf(name, TextFile.decode(Arrays.copyOfRange(contents, start, end))));
        at = end + 1;
      }
    }
    return scripts;
  }

  private static byte[] git(Path folder, String revision, String input, String... arguments) {
    List<String> command =
        Stream.concat(Stream.of("git", "-C", folder.toString()), Stream.of(arguments)).toList();
    try {
      Process git = new ProcessBuilder(command).start();
      // It answers while it reads, so neither may wait for the other.
      CompletableFuture<Void> sent =
          CompletableFuture.runAsync(
              () -> {
                try (OutputStream in = git.getOutputStream()) {
                  in.write(input.getBytes(UTF_8));
                } catch (IOException ended) {
                  // Its exit code says why.
                }
              });
      byte[] output = git.getInputStream().readAllBytes();
      sent.join();
      if (git.onExit().join().exitValue() != 0) {
        throw new InvalidPipeline(
            "--base: git cannot read '%s' in %s (%s). Name a commit of that repository; a shallow clone must fetch it first."
                .formatted(
                    revision,
                    folder,
                    text(git.getErrorStream().readAllBytes()).lines().findFirst().orElse("")));
      }
      return output;
    } catch (IOException e) {
      throw new InvalidPipeline("--base needs git, which cannot be run: " + e.getMessage() + ".");
    }
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
