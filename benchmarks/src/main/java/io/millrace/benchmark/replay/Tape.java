package io.millrace.benchmark.replay;

import binlogdata.Binlogdata.RowChange;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import com.google.protobuf.ByteString;
import io.grpc.Channel;
import io.grpc.Context;
import io.millrace.model.GtidSet;
import io.vitess.proto.Query;
import io.vitess.proto.Vtgate.VStreamRequest;
import io.vitess.proto.Vtgate.VStreamResponse;
import io.vitess.proto.grpc.VitessGrpc;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What vtgate answered to one request. A fast reader needs more rows than MySQL can write in good
 * time, so the rows can be played in several passes, each with new ids and later positions.
 */
final class Tape {
  private final List<VStreamResponse> body = new ArrayList<>();
  private final List<VStreamResponse> tail = new ArrayList<>();
  private final List<List<byte[]>> passes = new ArrayList<>();

  /** Zero in a copy, whose position does not move. */
  private final long transactions;

  /** Records until the copy is complete, or else until the position {@code end}. */
  Tape(Channel vtgate, VStreamRequest request, String end) {
    String start = request.getVgtid().getShardGtids(0).getGtid();
    transactions = start.isEmpty() ? 0 : GtidSet.parse(end).count() - GtidSet.parse(start).count();
    try (Context.CancellableContext call = Context.current().withCancellation()) {
      call.run(() -> record(VitessGrpc.newBlockingStub(vtgate).vStream(request), end));
    }
  }

  /** Serialized, so that playing costs little more than the socket. */
  synchronized List<byte[]> responses(int count) {
    while (passes.size() < count) {
      int pass = passes.size();
      passes.add(body.stream().map(response -> inPass(pass, response).toByteArray()).toList());
    }
    return Stream.concat(
            passes.subList(0, count).stream().flatMap(List::stream),
            tail.stream().map(VStreamResponse::toByteArray))
        .toList();
  }

  private void record(Iterator<VStreamResponse> stream, String end) {
    boolean complete = false;
    while (!complete) {
      VStreamResponse response = stream.next();
      if (!has(response, VEventType.HEARTBEAT)) {
        tail.add(response);
      }
      if (has(response, VEventType.ROW) || transactions > 0) {
        body.addAll(tail);
        tail.clear();
      }
      complete =
          transactions == 0
              ? has(response, VEventType.COPY_COMPLETED)
              : response.getEventsList().stream()
                  .anyMatch(
                      event ->
                          event.hasVgtid()
                              && event.getVgtid().getShardGtids(0).getGtid().equals(end));
    }
  }

  private static boolean has(VStreamResponse response, VEventType type) {
    return response.getEventsList().stream().anyMatch(event -> event.getType() == type);
  }

  private VStreamResponse inPass(int pass, VStreamResponse response) {
    if (pass == 0) {
      return response;
    }
    VStreamResponse.Builder shifted = VStreamResponse.newBuilder();
    for (VEvent event : response.getEventsList()) {
      if (event.getType() != VEventType.FIELD) {
        shifted.addEvents(inPass(pass, event));
      }
    }
    return shifted.build();
  }

  private VEvent.Builder inPass(int pass, VEvent event) {
    VEvent.Builder shifted = event.toBuilder();
    if (!event.getEventGtid().isEmpty()) {
      shifted.setEventGtid(later(pass, event.getEventGtid()));
    }
    if (event.hasVgtid()) {
      shifted
          .getVgtidBuilder()
          .getShardGtidsBuilder(0)
          .setGtid(later(pass, event.getVgtid().getShardGtids(0).getGtid()));
    }
    if (event.hasRowEvent()) {
      shifted
          .getRowEventBuilder()
          .clearRowChanges()
          .addAllRowChanges(
              event.getRowEvent().getRowChangesList().stream()
                  .map(change -> inPass(pass, change))
                  .toList());
    }
    return shifted;
  }

  private static RowChange inPass(int pass, RowChange change) {
    RowChange.Builder shifted = change.toBuilder().setAfter(inPass(pass, change.getAfter()));
    return (change.hasBefore() ? shifted.setBefore(inPass(pass, change.getBefore())) : shifted)
        .build();
  }

  /** A row begins with its id, whose first digit is 1 and counts the passes. */
  private static Query.Row inPass(int pass, Query.Row row) {
    ByteString digits = ByteString.copyFromUtf8(Integer.toString(pass + 1));
    return row.toBuilder()
        .setLengths(0, row.getLengths(0) - 1 + digits.size())
        .setValues(digits.concat(row.getValues().substring(1)))
        .build();
  }

  /** The test bed's shards have had one primary, so a position ends in its last transaction. */
  private String later(int pass, String position) {
    int number = Math.max(position.lastIndexOf('-'), position.lastIndexOf(':')) + 1;
    return position.substring(0, number)
        + (Long.parseLong(position.substring(number)) + pass * transactions);
  }
}
