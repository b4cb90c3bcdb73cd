package io.millrace.model;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** Tells Flink to use {@link StreamEventSerializer}, and never Kryo. */
public final class StreamEventType extends TypeInformation<StreamEvent> {
  public static final StreamEventType INSTANCE = new StreamEventType();
  private static final long serialVersionUID = 1L;

  private StreamEventType() {}

  @Override
  public TypeSerializer<StreamEvent> createSerializer(SerializerConfig config) {
    return new StreamEventSerializer();
  }

  @Override
  public Class<StreamEvent> getTypeClass() {
    return StreamEvent.class;
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof StreamEventType;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StreamEventType;
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return "StreamEvent";
  }
}
