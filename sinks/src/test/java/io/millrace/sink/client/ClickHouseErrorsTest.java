package io.millrace.sink.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.ServerException;
import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import java.io.IOException;
import java.net.ConnectException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClickHouseErrorsTest {
  private static final String URL = "http://clickhouse.invalid";

  @ParameterizedTest
  @CsvSource({"241,500", "252,500", "242,500", "0,502", "0,429"})
  void overloadMayPass(int code, int status) {
    assertThat(classify(code, status, "busy"))
        .isInstanceOf(TransientFailure.class)
        .hasMessage("ClickHouse at " + URL + " answered: busy.");
  }

  @ParameterizedTest
  @CsvSource({
    "60,404,target-missing,true,false",
    "81,404,target-missing,true,true",
    "16,500,target-differs,false,false",
    "516,403,clickhouse-access,false,false",
    "497,500,clickhouse-access,false,false",
    "62,500,clickhouse-refused,false,false",
    "0,404,clickhouse-refused,false,false"
  })
  void otherAnswersStop(int code, int status, String rule, boolean noTable, boolean noDatabase) {
    PipelineStop stop = (PipelineStop) classify(code, status, "no");
    assertThat(stop.findings()).extracting(Finding::rule).containsExactly(rule);
    assertThat(ClickHouseErrors.isMissingTable(stop)).isEqualTo(noTable);
    assertThat(ClickHouseErrors.isMissingDatabase(stop)).isEqualTo(noDatabase);
  }

  @Test
  void doesNotQuoteARejectedLogin() {
    assertThat(classify(516, 403, "hunter2 is wrong"))
        .hasMessageContaining("sink.password")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void shortensTheAnswer() {
    assertThat(classify(241, 500, "Out of\n memory. (version 25.8)"))
        .hasMessageEndingWith("answered: Out of memory.");
    assertThat(classify(241, 500, "x".repeat(9000)).getMessage()).hasSizeLessThan(600);
  }

  @Test
  void namesTheInnermostCauseOfALostConnection() {
    assertThat(
            ClickHouseErrors.classify(
                new IOException("outer", new ConnectException("refused")), URL))
        .isInstanceOf(TransientFailure.class)
        .hasMessage("Cannot reach ClickHouse at " + URL + ": refused.");
  }

  private static RuntimeException classify(int code, int status, String message) {
    return ClickHouseErrors.classify(
        new RuntimeException(new ServerException(code, message, status, "query")), URL);
  }
}
