package io.millrace.benchmark.micro;

import binlogdata.Binlogdata.RowChange;
import binlogdata.Binlogdata.RowEvent;
import binlogdata.Binlogdata.VEvent;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import io.millrace.model.ByteWriter;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.Rows;
import io.millrace.source.value.ImageWriter;
import io.vitess.proto.Vtgate.VStreamResponse;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** From a VStream response to a batch, in nanoseconds per row. */
@State(Scope.Thread)
@OperationsPerInvocation(Orders.ROWS)
public class Decode extends Timed {
  private final Origin origin = Orders.origin();
  private final ImageWriter images = Orders.images();
  private final ByteWriter scratch = new ByteWriter();
  private final byte[] response =
      VStreamResponse.newBuilder()
          .addEvents(
              VEvent.newBuilder()
                  .setRowEvent(RowEvent.newBuilder().addAllRowChanges(Orders.inserts())))
          .build()
          .toByteArray();

  @Benchmark
  public VStreamResponse parseWithCopies() throws IOException {
    return VStreamResponse.parseFrom(response);
  }

  /** As the source does: values stay slices of the response. */
  @Benchmark
  public VStreamResponse parseInPlace() throws IOException {
    CodedInputStream input = UnsafeByteOperations.unsafeWrap(response).newCodedInput();
    input.enableAliasing(true);
    return VStreamResponse.parseFrom(input);
  }

  @Benchmark
  public Rows parseAndBatch() throws IOException {
    return batch(scratch);
  }

  @Benchmark
  public Rows parseAndBatchInNewBuffer() throws IOException {
    return batch(new ByteWriter());
  }

  private Rows batch(ByteWriter buffer) throws IOException {
    Rows.Builder batch = new Rows.Builder(origin, buffer);
    for (RowChange change : parseInPlace().getEvents(0).getRowEvent().getRowChangesList()) {
      batch.row(Operation.INSERT, 1, 0, 0);
      images.write(change.getAfter(), batch);
    }
    return batch.build();
  }
}
