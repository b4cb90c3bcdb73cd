package io.millrace.source.vtgate;

import io.grpc.Status;
import io.millrace.model.PipelineStop;
import io.millrace.model.Tls;
import io.millrace.model.TransientFailure;
import java.util.List;
import java.util.Objects;

/**
 * Sorts Vitess's errors into those that may pass and those that will not. Tablets' errors mostly
 * arrive as UNKNOWN, so their text decides.
 */
public final class VitessErrors {
  /** The fix when the binlog cannot be followed from the saved position. */
  public static final String START_AFRESH =
      "start again without the saved state (an empty --state-dir). That copies every table anew,"
          + " in place.";

  public static final String FULL_ROW_IMAGES =
      "set binlog_format=ROW, binlog_row_image=FULL and binlog_row_value_options='' on every"
          + " tablet, and in every session that writes.";

  /** The rule of failures that a change to a table explains. */
  public static final String SCHEMA_MISMATCH = "schema-mismatch";

  /** The rule of a copy that fails because the tablet's cached schema lacks the table. */
  public static final String TABLE_NOT_CACHED = "table-not-cached";

  /** The rules of failures that only skipping a part of the binlog gets past. */
  public static final String BINLOG_PURGED = "binlog-purged";

  public static final String UNREADABLE_BINLOG = "unreadable-binlog";
  public static final String SHARD_DELETED = "shard-deleted";

  private static final int MAX_DETAIL = 400;

  private record Permanent(String rule, List<String> signs, String cause, String fix) {}

  private static final List<Permanent> PERMANENT =
      List.of(
          new Permanent(
              BINLOG_PURGED,
              List.of("purged required binary logs"),
              "MySQL has purged binlogs that the job has not read.",
              "raise binlog_expire_logs_seconds."),
          new Permanent(
              "partial-row-image",
              List.of("partial row image encountered"),
              "The binlog holds a partial row image.",
              FULL_ROW_IMAGES + " Then " + START_AFRESH),
          new Permanent(
              UNREADABLE_BINLOG,
              List.of("unexpected statement type"),
              "The binlog holds a statement that Vitess cannot stream, such as an XA transaction.",
              "stop such writes."),
          new Permanent(
              "tagged-gtid",
              List.of("invalid interval"),
              "The shard has committed a transaction with a tagged GTID, so Vitess cannot stream it.",
              "have the tagged GTIDs removed from the shard's gtid_executed, and " + START_AFRESH),
          new Permanent(
              SHARD_DELETED,
              List.of("shard provided in VGTID"),
              "A shard was resharded and then deleted before the job had read it to its end.",
              "let the job catch up before completing a reshard."),
          new Permanent(
              "backtick-in-table-name",
              List.of("UnescapeID err"),
              "A table has a backtick in its name, and Vitess streams nothing while there is one.",
              "rename that table."),
          new Permanent(
              "row-too-large",
              List.of("message larger than max"),
              "A row change, with its before and after image, exceeds Vitess's message limit.",
              "raise --grpc-max-message-size on vttablet and vtgate, or exclude the large column."));

  private static final List<String> SCHEMA_SIGNS =
      List.of(
          "cannot determine table columns for",
          "unknown table",
          "not found in table",
          "cannot use column names in vstream filter",
          "does not have valid string values",
          "no string value found for ENUM column",
          "no valid integer value found for",
          "failed to extract row's value",
          "failed to build table replication plan");

  private VitessErrors() {}

  public static RuntimeException classify(Status status, String endpoint) {
    String text = Objects.requireNonNullElse(status.getDescription(), "");
    for (Permanent known : PERMANENT) {
      // The server's own words are left out here: they can quote a statement, values and all.
      if (known.signs.stream().anyMatch(text::contains)) {
        return new PipelineStop(known.rule, "", known.cause, known.fix);
      }
    }
    if (Tls.isDistrust(status.getCause())) {
      return new PipelineStop(
          "vitess-tls",
          "",
          "The certificate of " + endpoint + " is not trusted: " + detail(status) + ".",
          "name its issuer as source.tls.ca, and use a host name that the certificate has.");
    }
    String answer = "vtgate at " + endpoint + " answered " + detail(status) + ".";
    if (text.contains("is not present in the database")) {
      return new TransientFailure(
          TABLE_NOT_CACHED, answer, "run 'vtctldclient ReloadSchemaKeyspace --include-primary'.");
    }
    if (SCHEMA_SIGNS.stream().anyMatch(text::contains)) {
      return new TransientFailure(SCHEMA_MISMATCH, answer, START_AFRESH);
    }
    return switch (status.getCode()) {
      case UNAUTHENTICATED, PERMISSION_DENIED ->
          new PipelineStop(
              "vitess-access",
              "",
              answer,
              "check source.username, source.password and source.auth. If only queries are refused over gRPC, set source.mysql-endpoint.");
      case UNIMPLEMENTED ->
          new PipelineStop(
              "vitess-endpoint",
              "",
              endpoint + " is not vtgate's gRPC service: " + detail(status) + ".",
              "set source.endpoint to vtgate's --grpc-port, and start vtgate with"
                  + " --service-map=grpc-vtgateservice. If the host serves only streams there, set source.mysql-endpoint.");
      default ->
          status.getCause() != null
                  || status.getCode() == Status.Code.DEADLINE_EXCEEDED
                  || text.startsWith("Network closed")
              ? new TransientFailure(
                  "vitess-unavailable",
                  "Cannot reach vtgate at " + endpoint + ": " + detail(status) + ".",
                  "check that vtgate runs, that source.endpoint is its gRPC port, and that source.tls is as it expects.")
              : new TransientFailure(
                  "vitess-unavailable", answer, "check vtgate and the shard's tablets.");
    };
  }

  /** The end of the text, where Vitess puts the innermost cause, on one line. */
  private static String detail(Status status) {
    Throwable cause = status.getCause();
    while (cause != null && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause != null && cause.getMessage() != null) {
      return cause.getMessage().lines().findFirst().orElse("");
    }
    if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
      return "no answer in time";
    }
    String text =
        Objects.requireNonNullElse(status.getDescription(), "")
            .replaceAll("\\s+", " ")
            .replaceFirst(".* desc = ", "");
    int excess = text.length() - MAX_DETAIL;
    return status.getCode() + ": " + (excess > 0 ? "..." + text.substring(excess) : text.strip());
  }
}
