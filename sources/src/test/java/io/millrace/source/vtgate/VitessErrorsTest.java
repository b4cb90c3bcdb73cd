package io.millrace.source.vtgate;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Status;
import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.model.TransientFailure;
import java.io.IOException;
import java.net.ConnectException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VitessErrorsTest {
  @ParameterizedTest
  @CsvSource({
    "the source purged required binary logs,binlog-purged",
    "partial row image encountered,partial-row-image",
    "unexpected statement type XA,unreadable-binlog",
    "invalid interval,tagged-gtid",
    "shard provided in VGTID,shard-deleted",
    "UnescapeID err,backtick-in-table-name",
    "trying to send message larger than max,row-too-large"
  })
  void aPermanentErrorStopsWithoutQuotingTheServer(String text, String rule) {
    PipelineStop stop =
        (PipelineStop)
            classify(Status.UNKNOWN.withDescription("vttablet: " + text + ": card 4111"));
    assertThat(stop.findings()).extracting(Finding::rule).containsExactly(rule);
    assertThat(stop).hasMessageNotContaining("4111");
  }

  @ParameterizedTest
  @CsvSource({
    "UNAUTHENTICATED,vitess-access",
    "PERMISSION_DENIED,vitess-access",
    "UNIMPLEMENTED,vitess-endpoint"
  })
  void aWrongSetupStops(Status.Code code, String rule) {
    assertThat(((PipelineStop) classify(code.toStatus())).findings())
        .extracting(Finding::rule)
        .containsExactly(rule);
  }

  @Test
  void aSchemaMismatchMayPass() {
    assertThat(passing(Status.UNKNOWN.withDescription("column x not found in table t")).rule())
        .isEqualTo(VitessErrors.SCHEMA_MISMATCH);
  }

  @Test
  void namesTheInnermostCauseOfALostConnection() {
    assertThat(
            passing(
                    Status.UNAVAILABLE.withCause(
                        new IOException("outer", new ConnectException("refused\nmore"))))
                .cause())
        .isEqualTo("Cannot reach vtgate at gate:1: refused.");
    assertThat(passing(Status.DEADLINE_EXCEEDED).cause())
        .isEqualTo("Cannot reach vtgate at gate:1: no answer in time.");
  }

  @Test
  void keepsTheEndOfALongAnswerOnOneLine() {
    assertThat(
            passing(Status.UNKNOWN.withDescription("wrapped: ".repeat(500) + "no healthy\ntablet"))
                .cause())
        .startsWith("vtgate at gate:1 answered UNKNOWN: ...")
        .endsWith("no healthy tablet.")
        .hasSizeLessThan(500);
  }

  private static Finding passing(Status status) {
    return ((TransientFailure) classify(status)).finding();
  }

  private static RuntimeException classify(Status status) {
    return VitessErrors.classify(status, "gate:1");
  }
}
