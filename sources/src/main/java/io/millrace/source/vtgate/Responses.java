package io.millrace.source.vtgate;

import binlogdata.Binlogdata.VEvent;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import io.vitess.proto.Vtgate.VStreamResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Parses VStream's responses. */
final class Responses {
  private Responses() {}

  static List<VEvent> eventsOf(byte[] response) throws IOException {
    try {
      CodedInputStream input = UnsafeByteOperations.unsafeWrap(response).newCodedInput();
      input.enableAliasing(true);
      return VStreamResponse.parseFrom(input).getEventsList();
    } catch (InvalidProtocolBufferException e) {
      return withStatementsMended(response);
    }
  }

  /** A statement is in its session's character set, and the generated classes insist on UTF-8. */
  private static List<VEvent> withStatementsMended(byte[] response) throws IOException {
    List<VEvent> events = new ArrayList<>();
    for (ByteString raw :
        UnknownFieldSet.parseFrom(response)
            .getField(VStreamResponse.EVENTS_FIELD_NUMBER)
            .getLengthDelimitedList()) {
      UnknownFieldSet fields = UnknownFieldSet.parseFrom(raw);
      UnknownFieldSet rest =
          fields.toBuilder()
              .clearField(VEvent.STATEMENT_FIELD_NUMBER)
              .clearField(VEvent.DML_FIELD_NUMBER)
              .build();
      events.add(
          VEvent.parseFrom(rest.toByteString()).toBuilder()
              .setStatement(text(fields, VEvent.STATEMENT_FIELD_NUMBER))
              .setDml(text(fields, VEvent.DML_FIELD_NUMBER))
              .build());
    }
    return events;
  }

  private static String text(UnknownFieldSet fields, int number) {
    return ByteString.copyFrom(fields.getField(number).getLengthDelimitedList()).toStringUtf8();
  }
}
