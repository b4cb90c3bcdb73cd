package io.millrace.sink.client;

import com.clickhouse.client.api.ServerException;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.millrace.model.PipelineStop;
import io.millrace.model.Tls;
import io.millrace.model.TransientFailure;
import java.util.Objects;
import java.util.Set;

/** Sorts ClickHouse's errors by their code; the HTTP status is 500 for both kinds. */
public final class ClickHouseErrors {
  private static final int UNKNOWN_TABLE = 60;
  private static final int UNKNOWN_DATABASE = 81;
  private static final int MAX_DETAIL = 500;

  /** Timeouts, lack of memory or disk, too many parts or queries, and replicas that are away. */
  private static final Set<Integer> TRANSIENT =
      Set.of(
          3, 159, 286, 202, 203, 209, 210, 236, 241, 242, 243, 252, 285, 319, 394, 425, 439, 473,
          499, 517, 735, 745, 999);

  private static final Set<Integer> CHANGED_TARGET = Set.of(8, 10, 15, 16, 47, 53, 117);
  private static final Set<Integer> CREDENTIALS = Set.of(192, 193, 194, 195, 516);
  private static final Set<Integer> GRANTS = Set.of(164, 291, 452, 497);

  private ClickHouseErrors() {}

  public static boolean isMissingTable(PipelineStop stop) {
    return isMissingDatabase(stop) || codeOf(stop) == UNKNOWN_TABLE;
  }

  public static boolean isMissingDatabase(PipelineStop stop) {
    return codeOf(stop) == UNKNOWN_DATABASE;
  }

  static RuntimeException classify(Exception failure, String url) {
    if (Tls.isDistrust(failure)) {
      return new PipelineStop(
          "clickhouse-tls",
          "",
          "The certificate of " + url + " is not trusted.",
          "name its issuer as sink.tls.ca, and use a host name that the certificate has.");
    }
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ServerException answer) {
        return classify(answer, url);
      }
      root = cause;
    }
    String detail =
        root instanceof JsonProcessingException
            ? "the answer is not ClickHouse's"
            : shortened(root);
    return new TransientFailure(
        "clickhouse-unavailable",
        "Cannot reach ClickHouse at " + url + ": " + detail + ".",
        "check that ClickHouse runs, and that sink.url is its HTTP port.");
  }

  private static RuntimeException classify(ServerException answer, String url) {
    int code = answer.getCode();
    int status = answer.getTransportProtocolCode();
    String cause = "ClickHouse at " + url + " answered: " + shortened(answer) + ".";
    boolean fromProxy = code == ServerException.CODE_UNKNOWN;
    if (TRANSIENT.contains(code) || (fromProxy && (status >= 500 || status == 429))) {
      return new TransientFailure("clickhouse-unavailable", cause, "check ClickHouse's health.");
    }
    String rule = "clickhouse-refused";
    String fix = "correct what ClickHouse names, and run again.";
    if (code == UNKNOWN_TABLE || code == UNKNOWN_DATABASE) {
      rule = "target-missing";
      fix = "run again; a missing target is created and copied anew.";
    } else if (CHANGED_TARGET.contains(code)) {
      rule = "target-differs";
      fix = "run 'millrace resync' on its table, and run again.";
    } else if (CREDENTIALS.contains(code)) {
      rule = "clickhouse-access";
      cause = "ClickHouse at " + url + " rejected the user name or the password.";
      fix = "correct sink.username and sink.password.";
    } else if (GRANTS.contains(code)) {
      rule = "clickhouse-access";
      fix =
          "grant the user what ClickHouse names; the manual's page on production lists all that is needed.";
    } else if (fromProxy) {
      fix = "check that sink.url is ClickHouse's HTTP port.";
    }
    PipelineStop stop = new PipelineStop(rule, "", cause, fix);
    stop.initCause(answer);
    return stop;
  }

  private static int codeOf(PipelineStop stop) {
    return stop.getCause() instanceof ServerException answer ? answer.getCode() : -1;
  }

  private static String shortened(Throwable failure) {
    String text =
        Objects.requireNonNullElse(failure.getMessage(), failure.toString())
            .replaceAll("\\s+", " ")
            .replaceFirst(" ?\\((version|queryId).*", "")
            .strip();
    return text.length() > MAX_DETAIL
        ? text.substring(0, MAX_DETAIL) + "..."
        : text.replaceFirst("\\.$", "");
  }
}
