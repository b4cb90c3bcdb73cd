package io.millrace.job.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.sink.ColumnSettings;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.encode.ColumnMapping;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedDateTest {
  @ParameterizedTest
  @CsvSource({
    "date,NULL,2024-02-29,2024-02-29",
    "date,NULL,2023-02-29,",
    "date,FAIL,0000-00-00,0000-00-00",
    "date,CLAMP,0000-00-00,1900-01-01",
    "date,CLAMP,9999-12-31,2299-12-31",
    "date,CLAMP,2023-02-31,2023-02-28",
    "datetime,NULL,9999-12-31 23:59:59,9999-12-31 23:59:59",
    "datetime,CLAMP,2024-00-00 10:11:12,2024-01-01 10:11:12",
    "datetime(3),CLAMP,0000-05-06 10:11:12.345,0001-01-01 00:00:00.000",
    "timestamp,CLAMP,0000-00-00 00:00:00,1970-01-01 00:00:00"
  })
  void followsTheColumnsPolicy(
      String type, InvalidDates policy, String source, @Nullable String expected) {
    assertThat(ExpectedDate.of(source, new ColumnMapping(column(type), null, policy)))
        .isEqualTo(expected);
  }

  @Test
  void aWidenedDateIsItsMidnight() {
    ColumnMapping widened =
        new ColumnMapping(column("date"), ColumnSettings.Type.DATETIME64, InvalidDates.NULL);
    assertThat(ExpectedDate.of("1000-01-01", widened)).isEqualTo("1000-01-01 00:00:00");
  }

  private static Column column(String type) {
    return new Column("at", new ColumnType(type, null), false, null);
  }
}
