package io.millrace.benchmark.contender;

import io.millrace.benchmark.data.Backlog;
import io.millrace.benchmark.data.Form;
import io.millrace.benchmark.data.Targets;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** A way to move a backlog, or a limit on all such ways. */
public interface Contender {
  /**
   * What a run is asked to do.
   *
   * @param endpoint vtgate's, or the replay server's
   * @param rows how many the endpoint will send
   */
  record Task(Backlog backlog, String endpoint, Targets targets, long rows) {}

  /** A contender at work, until it is closed. */
  interface Run extends AutoCloseable {
    /** Those of the pipeline itself. */
    List<ProcessHandle> processes();

    /** Fails, with the reason, if the pipeline has stopped. */
    void requireRunning() throws IOException;

    /** Present if the rows end here and not in ClickHouse. */
    default OptionalLong rowsDropped() {
      return OptionalLong.empty();
    }

    /** The clock has started. */
    default void go() {}

    @Override
    void close() throws IOException;
  }

  Form form();

  Run start(Task task) throws Exception;
}
