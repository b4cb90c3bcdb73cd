package io.millrace.sink.encode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.model.ByteWriter;
import io.millrace.model.FieldType;
import io.millrace.model.Records;
import io.millrace.model.TargetType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeFieldsTest {

  private static long written(String type, long ticks) {
    Records.Builder records = new Records.Builder();
    records.begin(0, 0);
    records.addWhole(ticks);
    Records.Cursor in = records.build(null, null, Map.of()).cursor();
    in.nextShape();
    assertThat(in.nextIsNull()).isFalse();
    ByteWriter out = new ByteWriter();
    TimeFields.of(FieldType.INT64, TargetType.parse(type), null, ZoneOffset.UTC).write(in, out);
    return ByteBuffer.wrap(out.toArray()).order(ByteOrder.LITTLE_ENDIAN).getLong();
  }

  @ParameterizedTest
  @CsvSource({
    "DateTime64(0), -62135596800, 253402300799",
    "DateTime64(3), -62135596800000, 253402300799999",
    "DateTime64(6), -62135596800000000, 253402300799999999"
  })
  void aDateTime64TakesTheYears1To9999(String type, long first, long last) {
    assertThat(written(type, first)).isEqualTo(first);
    assertThat(written(type, last)).isEqualTo(last);
    assertThatThrownBy(() -> written(type, first - 1)).isInstanceOf(FieldEncoder.Misfit.class);
    assertThatThrownBy(() -> written(type, last + 1)).isInstanceOf(FieldEncoder.Misfit.class);
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE})
  void everyNumberOfNanosecondsIsWithinThem(long ticks) {
    assertThat(written("DateTime64(9)", ticks)).isEqualTo(ticks);
  }
}
