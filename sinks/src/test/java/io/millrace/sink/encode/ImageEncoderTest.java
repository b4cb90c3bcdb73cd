package io.millrace.sink.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.model.ByteWriter;
import io.millrace.model.Column;
import io.millrace.model.Operation;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowCursor;
import io.millrace.model.TableLayout;
import io.millrace.sink.Fixtures;
import io.millrace.sink.InvalidDates;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageEncoderTest {
  private final List<String> replaced = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "tinyint;false;Int8;-2;fe", "mediumint unsigned;true;Nullable(UInt32);258;0002010000",
            "year;false;UInt16;2024;e807", "decimal(5,2);false;Decimal(5, 2);1.00;64000000",
        "enum('a');true;LowCardinality(Nullable(String));a;000161",
            "text;true;Nullable(String);NULL;01", "json;false;String;é;02c3a9",
            "date;false;Date32;1970-01-03;02000000",
        "timestamp(3);false;DateTime64(3, 'UTC');1970-01-01 00:00:01.001;e903000000000000",
            "time;false;Int64;00:00:01;40420f0000000000"
      })
  void writesEachTypeAsItsHeaderSays(
      String type, boolean nullable, String target, String value, String hex) {
    Column column = Fixtures.column("c", type, nullable);
    assertThat(new ColumnMapping(column, null, InvalidDates.FAIL).type()).isEqualTo(target);
    assertThat(write(column, InvalidDates.FAIL, value)).isEqualTo(hex);
  }

  @Test
  void aPolicyReplacesAnInvalidDateAndSaysSo() {
    Column column = Fixtures.column("c", "date", false);
    assertThat(write(column, InvalidDates.NULL, "0000-00-00")).isEqualTo("01");
    assertThat(write(column, InvalidDates.CLAMP, "1970-01-00")).isEqualTo("00000000");
    assertThat(write(column, InvalidDates.NULL, "1970-01-02")).isEqualTo("0001000000");
    assertThat(replaced).containsExactly("c", "c");
  }

  @ParameterizedTest
  @CsvSource({
    "date,0000-00-00,invalid-date",
    "tinyint,128,unexpected-value",
    "int,NULL,unexpected-value"
  })
  void aStopNamesTheColumnTheValueAndTheKey(String type, String value, String rule) {
    assertThatThrownBy(() -> write(Fixtures.column("c", type, false), InvalidDates.FAIL, value))
        .isInstanceOf(PipelineStop.class)
        .hasMessageContaining("[" + rule + "] Column t.c holds " + value + " in the row with id=5");
  }

  @ParameterizedTest
  @CsvSource({"0,00", "127,7f", "128,8001", "16384,808001"})
  void aStringStartsWithItsLength(int length, String prefix) {
    assertThat(HexFormat.of().formatHex(RowBinary.string("a".repeat(length))))
        .isEqualTo(prefix + "61".repeat(length));
  }

  @Test
  void theHeaderHasNamesAndThenTypes() {
    assertThat(new String(RowBinary.header(List.of("a", "bb"), List.of("Int8", "String")), UTF_8))
        .isEqualTo("\2\1a\2bb\4Int8\6String");
  }

  /** Returns the bytes that follow the key's. */
  private String write(Column column, InvalidDates policy, String value) {
    TableLayout layout =
        Fixtures.layout(List.of("id"), Fixtures.column("id", "tinyint", false), column);
    List<ColumnMapping> mappings =
        layout.columns().stream().map(each -> new ColumnMapping(each, null, policy)).toList();
    RowCursor row = Fixtures.row(layout, Operation.INSERT, 1, 0, "5|" + value).cursor();
    assertThat(row.next()).isTrue();
    ByteWriter out = new ByteWriter();
    new ImageEncoder(
            layout, mappings, layout.key(), mapping -> replaced.add(mapping.column().name()))
        .writeRow(row.after(), out);
    return HexFormat.of().formatHex(out.toArray()).substring(2);
  }
}
