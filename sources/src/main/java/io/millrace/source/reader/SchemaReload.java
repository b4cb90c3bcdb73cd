package io.millrace.source.reader;

import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import io.millrace.model.GtidSet;
import io.millrace.model.GtidSet.Interval;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import io.millrace.source.TabletType;
import io.millrace.source.vtgate.VStreamCall;
import io.millrace.source.vtgate.Vtgate.BinlogSpan;
import java.util.List;

/**
 * Makes a tablet learn of a new table. It copies only tables in its cached schema, which a replica
 * reloads every half hour, and whenever a stream passes a DDL. So this streams the end of the
 * binlog once more, for no table.
 */
final class SchemaReload {
  private static final int SILENT_HEARTBEATS = 10;

  private SchemaReload() {}

  static void provoke(ShardAccess access, TabletType type, long transactions)
      throws InterruptedException {
    BinlogSpan span = access.vtgate().binlogSpan(access.shard(), type);
    GtidSet position = withoutLast(span.executed(), transactions).union(span.purged());
    BinlogDecoder decoder = new BinlogDecoder(access.shard(), position);
    try (VStreamCall call =
        access.vtgate().stream(
            Requests.binlog(access.settings(), type, access.shard(), position, List.of()))) {
      for (int silent = 0;
          silent < SILENT_HEARTBEATS && !decoder.position().contains(span.executed()); ) {
        for (VEvent event : call.next()) {
          silent = event.getType() == VEventType.HEARTBEAT ? silent + 1 : 0;
          decoder.accept(event);
        }
      }
    } catch (PipelineStop | TransientFailure unreadable) {
      // What lies before the job's start cannot stop it. The copy's next attempt shows the result.
    }
  }

  private static GtidSet withoutLast(GtidSet executed, long transactions) {
    return new GtidSet(
        executed.intervals().stream()
            .map(
                all ->
                    new Interval(
                        all.server(),
                        all.first(),
                        Math.max(all.first(), all.last() - transactions)))
            .toList());
  }
}
