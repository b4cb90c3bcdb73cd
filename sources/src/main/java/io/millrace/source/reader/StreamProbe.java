package io.millrace.source.reader;

import io.millrace.model.GtidSet;
import io.millrace.source.SourceSettings;
import io.millrace.source.vtgate.VStreamCall;
import io.millrace.source.vtgate.Vtgate;
import java.util.List;

/** Finds out whether vtgate lets this user stream, and reads no rows. */
public final class StreamProbe {
  private StreamProbe() {}

  /** Returns after the stream's first answer, or throws as the job would. */
  public static void open(Vtgate vtgate, SourceSettings settings, String shard)
      throws InterruptedException {
    GtidSet position = vtgate.binlogSpan(shard, settings.tabletType()).executed();
    try (VStreamCall call =
        vtgate.stream(
            Requests.binlog(settings, settings.tabletType(), shard, position, List.of()))) {
      call.next();
    }
  }
}
