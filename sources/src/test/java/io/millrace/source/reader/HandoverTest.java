package io.millrace.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Operation;
import io.millrace.model.Rows;
import io.millrace.source.Fixtures;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

// The limit only turns a deadlock into a failure.
@Timeout(60)
class HandoverTest {
  private static final int MEBIBYTE = 1 << 20;

  private final Handover handover = new Handover();

  @Test
  void isAvailableFromAPutUntilItRunsEmpty() throws InterruptedException {
    assertThat(handover.available()).isNotDone();
    Step step = step(1);
    handover.put(null, step);
    assertThat(handover.available()).isDone();
    assertThat(handover.poll().step()).isSameAs(step);
    assertThat(handover.poll()).isNull();
    assertThat(handover.available()).isNotDone();
  }

  @Test
  void aWorkerWaitsForRoom() throws InterruptedException {
    Step first = step(3 * MEBIBYTE);
    Step second = step(2 * MEBIBYTE);
    handover.put(null, first);
    Thread worker = blockedPutting(second);

    assertThat(handover.poll().step()).isSameAs(first);
    worker.join();
    assertThat(handover.poll().step()).isSameAs(second);
  }

  @Test
  void anOversizedStepPassesAloneAndIsNotOvertaken() throws InterruptedException {
    Step huge = step(5 * MEBIBYTE);
    Step small = step(1);
    handover.put(null, step(1));
    Thread first = blockedPutting(huge);
    Thread second = blockedPutting(small);

    assertThat(handover.poll()).isNotNull();
    first.join();
    assertThat(handover.poll().step()).isSameAs(huge);
    second.join();
    assertThat(handover.poll().step()).isSameAs(small);
  }

  @Test
  void stepsWithoutRowsAreBoundedTooAndAWaitCanBeCancelled() throws InterruptedException {
    Step empty = new Step.CopyAbandoned("t", "");
    for (int count = 0; count < 4096; count++) {
      handover.put(null, empty);
    }
    Thread worker = blockedPutting(empty);
    worker.interrupt();
    worker.join();

    assertThat(Stream.generate(handover::poll).takeWhile(Objects::nonNull).count()).isEqualTo(4096);
  }

  private Thread blockedPutting(Step step) throws InterruptedException {
    Thread worker =
        new Thread(
            new FutureTask<>(
                () -> {
                  handover.put(null, step);
                  return step;
                }));
    worker.setDaemon(true);
    worker.start();
    while (worker.isAlive() && worker.getState() != Thread.State.WAITING) {
      worker.join(1);
    }
    assertThat(worker.getState()).isEqualTo(Thread.State.WAITING);
    return worker;
  }

  private static Step step(int bytes) {
    Rows.Builder batch = new Rows.Builder(Fixtures.origin("t"));
    batch.row(Operation.COPY, 0, 0, 0);
    batch.image(new int[] {0, bytes}, ByteBuffer.allocate(bytes));
    return new Step.CopiedRows("t", List.of(batch.build()), Fixtures.position(1), null, 1);
  }
}
