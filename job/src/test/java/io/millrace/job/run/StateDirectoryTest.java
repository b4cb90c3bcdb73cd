package io.millrace.job.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.model.PipelineStop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDirectoryTest {
  @TempDir Path dir;

  @Test
  void admitsOneJobAtATime() throws IOException {
    try (StateDirectory first = StateDirectory.open(dir)) {
      Path inUse = Files.createFile(first.scratch().resolve("in-use"));
      assertThatThrownBy(() -> StateDirectory.open(dir))
          .isInstanceOf(PipelineStop.class)
          .hasMessageContaining("Another job is using " + dir);
      assertThat(inUse).exists();
    }
    try (StateDirectory second = StateDirectory.open(dir)) {
      assertThat(second.scratch()).isEmptyDirectory();
    }
  }

  @Test
  void keepsTheNewestCompleteSnapshotAndTheUsersFiles() throws IOException {
    Path notes = file(dir.resolve("notes/_metadata"), 9);
    try (StateDirectory state = StateDirectory.open(dir)) {
      file(state.snapshots().resolve("old/chk-90/_metadata"), 1);
      file(state.snapshots().resolve("savepoint-1/_metadata"), 2);
      Path newest = file(state.snapshots().resolve("new/chk-2/_metadata"), 3);
      file(state.snapshots().resolve("crashed/chk-3/._metadata.inprogress"), 4);

      assertThat(state.keepNewest()).contains(newest.getParent());
      assertThat(state.snapshots().toFile().list()).containsExactly("new");
    }
    assertThat(notes).exists();
  }

  @Test
  void aFreshDirectoryHasNoSnapshot() throws IOException {
    try (StateDirectory state = StateDirectory.open(dir.resolve("a/b"))) {
      assertThat(state.keepNewest()).isEmpty();
    }
  }

  @Test
  void explainsAPathThatIsNoFolder() throws IOException {
    Path taken = file(dir.resolve("taken"), 1);
    assertThatThrownBy(() -> StateDirectory.open(taken))
        .isInstanceOf(PipelineStop.class)
        .hasMessageContaining("--state-dir");
  }

  private static Path file(Path path, long minute) throws IOException {
    Files.createDirectories(path.getParent());
    return Files.setLastModifiedTime(Files.createFile(path), FileTime.fromMillis(minute * 60_000));
  }
}
