package io.millrace.job.run;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.model.PipelineStop;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * Where a local job keeps its checkpoints and its log, locked against a second job. It touches only
 * entries whose names begin with "millrace".
 */
final class StateDirectory implements AutoCloseable {
  /** Flink writes this file last, and gives it its name only when it is whole. */
  private static final String METADATA = "_metadata";

  private static final int LOCK_ATTEMPTS = 50;

  private final Path dir;
  private final FileChannel lock;

  private StateDirectory(Path dir, FileChannel lock) {
    this.dir = dir;
    this.lock = lock;
  }

  static StateDirectory open(Path given) {
    Path dir = given.toAbsolutePath().normalize();
    try {
      Files.createDirectories(dir.resolve("millrace-snapshots"));
      StateDirectory state =
          new StateDirectory(dir, FileChannel.open(dir.resolve("millrace.lock"), CREATE, WRITE));
      if (!state.tryLock()) {
        state.lock.close();
        throw new PipelineStop(
            "state-dir", "", "Another job is using " + dir + ".", "stop it, or wait for its end.");
      }
      FileUtils.deleteDirectory(state.scratch().toFile());
      Files.createDirectory(state.scratch());
      return state;
    } catch (IOException e) {
      throw new PipelineStop(
          "state-dir",
          "",
          "Cannot keep state in " + dir + " (" + e + ").",
          "name a folder that this user can write with --state-dir.");
    }
  }

  Path path() {
    return dir;
  }

  /** Holds a folder of checkpoints per run, and savepoints. */
  Path snapshots() {
    return dir.resolve("millrace-snapshots");
  }

  Path scratch() {
    return dir.resolve("millrace-scratch");
  }

  Path log() {
    return dir.resolve("millrace.log");
  }

  /** Finds the newest complete checkpoint or savepoint, and removes those of all other runs. */
  Optional<Path> keepNewest() throws IOException {
    Optional<Path> newest;
    try (Stream<Path> files = Files.walk(snapshots(), 3)) {
      newest =
          files
              .filter(file -> file.endsWith(METADATA))
              .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
              .map(Path::getParent);
    }
    List<Path> runs;
    try (Stream<Path> entries = Files.list(snapshots())) {
      runs = entries.toList();
    }
    for (Path run : runs) {
      if (newest.filter(kept -> kept.startsWith(run)).isEmpty()) {
        FileUtils.deleteFileOrDirectory(run.toFile());
      }
    }
    return newest;
  }

  private boolean tryLock() throws IOException {
    try {
      // A process that has just been killed holds its lock until its memory is freed.
      for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (lock.tryLock() != null) {
          return true;
        }
        Thread.sleep(100);
      }
      return false;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectoryQuietly(scratch().toFile());
    lock.close();
  }
}
