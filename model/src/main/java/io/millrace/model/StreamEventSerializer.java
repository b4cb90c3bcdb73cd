package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.StreamEvent.Copied;
import io.millrace.model.StreamEvent.Layout;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Carries events between tasks. Each holds its layout, which both ends convert only once. */
public final class StreamEventSerializer extends TypeSerializer<StreamEvent> {
  private static final long serialVersionUID = 1L;
  private static final byte LAYOUT = 1;
  private static final byte ROWS = 2;
  private static final byte COPIED = 3;

  private static final byte RECORDS = 4;
  private static final byte DEAD_LETTER = 5;

  private transient @Nullable CachedJson json;

  @Override
  public void serialize(StreamEvent event, DataOutputView out) throws IOException {
    Origin origin = event.origin();
    writeBytes(json().encode(origin.layout()), out);
    out.writeUTF(origin.shard());
    out.writeInt(origin.epoch());
    out.writeInt(origin.generation());
    if (event instanceof Rows rows) {
      out.writeByte(ROWS);
      out.writeInt(rows.count());
      writeBytes(rows.data(), out);
      writePositions(rows.positions(), out);
    } else if (event instanceof Records records) {
      out.writeByte(RECORDS);
      writeBytes(json().encode(records.delivery()), out);
      out.writeInt(records.count());
      writeBytes(records.data(), out);
      writePositions(records.positions(), out);
    } else if (event instanceof DeadLetter letter) {
      out.writeByte(DEAD_LETTER);
      writeBytes(Json.write(letter).getBytes(UTF_8), out);
    } else if (event instanceof Copied copied) {
      out.writeByte(COPIED);
      writeRange(copied.range(), out);
      out.writeLong(copied.rows());
    } else if (event instanceof Layout layout) {
      out.writeByte(LAYOUT);
      writeRange(layout.range(), out);
      out.writeBoolean(layout.copies());
    }
  }

  private static void writeRange(KeyRange range, DataOutputView out) throws IOException {
    out.writeUTF(range.start());
    out.writeUTF(range.end());
  }

  @Override
  public StreamEvent deserialize(DataInputView in) throws IOException {
    Origin origin =
        new Origin(
            json().decode(readBytes(in), TableLayout.class),
            in.readUTF(),
            in.readInt(),
            in.readInt());
    byte tag = in.readByte();
    return switch (tag) {
      case LAYOUT -> new Layout(origin, new KeyRange(in.readUTF(), in.readUTF()), in.readBoolean());
      case ROWS -> new Rows(origin, in.readInt(), readBytes(in), readPositions(in));
      case RECORDS ->
          new Records(
              origin,
              json().decode(readBytes(in), Delivery.class),
              in.readInt(),
              readBytes(in),
              readPositions(in));
      case DEAD_LETTER -> Json.read(new String(readBytes(in), UTF_8), DeadLetter.class);
      case COPIED -> new Copied(origin, new KeyRange(in.readUTF(), in.readUTF()), in.readLong());
      default -> throw new IOException("unknown kind of stream event: " + tag);
    };
  }

  private static void writePositions(Map<Long, GtidSet> positions, DataOutputView out)
      throws IOException {
    out.writeInt(positions.size());
    for (Map.Entry<Long, GtidSet> position : positions.entrySet()) {
      out.writeLong(position.getKey());
      writeBytes(position.getValue().toString().getBytes(UTF_8), out);
    }
  }

  private static Map<Long, GtidSet> readPositions(DataInputView in) throws IOException {
    Map<Long, GtidSet> positions = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      positions.put(in.readLong(), GtidSet.parse(new String(readBytes(in), UTF_8)));
    }
    return Map.copyOf(positions);
  }

  private CachedJson json() {
    if (json == null) {
      json = new CachedJson();
    }
    return json;
  }

  private static void writeBytes(byte[] bytes, DataOutputView out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(DataInputView in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  @Override
  public StreamEvent deserialize(StreamEvent reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public StreamEvent copy(StreamEvent event) {
    return event;
  }

  @Override
  public StreamEvent copy(StreamEvent event, StreamEvent reuse) {
    return event;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public TypeSerializer<StreamEvent> duplicate() {
    return new StreamEventSerializer();
  }

  @Override
  public @Nullable StreamEvent createInstance() {
    return null;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StreamEventSerializer;
  }

  @Override
  public int hashCode() {
    return StreamEventSerializer.class.getName().hashCode();
  }

  @Override
  public TypeSerializerSnapshot<StreamEvent> snapshotConfiguration() {
    return new Snapshot();
  }

  /** Flink creates this by reflection. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<StreamEvent> {
    public Snapshot() {
      super(StreamEventSerializer::new);
    }
  }
}
