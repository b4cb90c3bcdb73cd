package io.millrace.sink.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class InsertBodyTest {
  @Property(tries = 50, seed = "1")
  void holdsItsBatchesInOrderAndCanBeSentAgain(
      @ForAll @Size(max = 8) List<@IntRange(min = 0, max = 21) Integer> sizesInBits)
      throws IOException {
    byte[] header = {7, 7};
    InsertBody body = new InsertBody(header);
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    expected.write(header);
    Random random = new Random(1);
    for (int bits : sizesInBits) {
      byte[] batch = new byte[1 << bits];
      random.nextBytes(batch);
      body.tail().write(batch);
      expected.write(batch);
    }
    assertThat(body.size()).isEqualTo(expected.size() - header.length);
    for (int attempt = 0; attempt < 2; attempt++) {
      ByteArrayOutputStream sent = new ByteArrayOutputStream();
      body.writeTo(sent);
      assertThat(Arrays.mismatch(sent.toByteArray(), expected.toByteArray())).isEqualTo(-1);
    }
  }
}
