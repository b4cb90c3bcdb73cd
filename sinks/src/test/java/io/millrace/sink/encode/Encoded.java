package io.millrace.sink.encode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.model.ByteWriter;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** What an encoder made of one value. */
record Encoded(ValueEncoder.Outcome outcome, String hex) {
  /** The value stands between other digits, as it does in a batch. */
  static Encoded by(ValueEncoder encoder, String text) {
    byte[] data = ("9" + text + "9").getBytes(ISO_8859_1);
    ByteWriter out = new ByteWriter();
    ValueEncoder.Outcome outcome = encoder.write(data, 1, data.length - 1, out);
    return new Encoded(outcome, HexFormat.of().formatHex(out.toArray()));
  }

  static Encoded exact(BigInteger value, int width) {
    return new Encoded(
        ValueEncoder.Outcome.EXACT,
        IntStream.range(0, width)
            .mapToObj(index -> HexFormat.of().toHexDigits(value.shiftRight(8 * index).byteValue()))
            .collect(joining()));
  }

  static Encoded exact(long value, int width) {
    return exact(BigInteger.valueOf(value), width);
  }

  static Encoded clamped(long value, int width) {
    return new Encoded(ValueEncoder.Outcome.CLAMPED, exact(value, width).hex());
  }

  static void assertRefused(ValueEncoder encoder, String text) {
    assertThatThrownBy(() -> by(encoder, text), "'%s'", text)
        .isInstanceOf(NumberFormatException.class);
  }
}
