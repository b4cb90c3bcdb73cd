package io.millrace.job.imports;

import io.millrace.transform.Option;
import io.millrace.transform.Options;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says for each option of a connector what became of it. Values are never shown. */
final class Accounts {
  /** A key that matches the expression, and what is said of it. */
  private record Verdict(String keys, boolean harmless, String reason) {}

  private static final List<Verdict> VERDICTS =
      List.of(
          new Verdict(
              "column\\.mask\\.hash.*",
              false,
              "Millrace cannot hash a column. So that it does not arrive in the clear, the option stays under connect.source, where 'check' and 'run' refuse it. Replace it there with column.mask.with.N.chars or column.exclude.list"),
          new Verdict(
              "vitess\\.v?gtid",
              false,
              "only a VGTID in JSON is read; give the position with --offsets"),
          new Verdict("vitess\\.shard", false, "every shard of the keyspace is read"),
          new Verdict(
              "auto\\.evolve.*",
              false,
              "your tables are never altered; a new column that has no place raises a warning"),
          new Verdict("exactlyOnce", false, "rows are written at least once"),
          new Verdict(
              "errors\\.tolerance",
              false,
              "a row that cannot be written stops the job, unless you set sink.on-invalid-row"),
          new Verdict(
              "errors\\.deadletterqueue.*", true, "it counts only where errors.tolerance is all"),
          new Verdict(
              "(vitess\\.)?database\\.password", true, "the connector sends it only with a user"),
          new Verdict(
              "jdbcConnectionProperties",
              false,
              "only the PEM files of an https connection are carried over, and certificates are always verified; put settings in the ClickHouse user's profile"),
          new Verdict("clickhouseSettings", false, "set them in the ClickHouse user's profile"),
          new Verdict(
              "skip\\.messages\\.without\\.change",
              false,
              "an update of columns that are left out gives a row too"),
          new Verdict(
              "converters|field\\.name\\.adjustment\\.mode|sanitize\\.field\\.names|sourceinfo\\.struct\\.maker|transaction\\.metadata\\.factory",
              false,
              "fields have Debezium's usual names and types"),
          new Verdict(
              "snapshot\\.include\\.collection\\.list",
              false,
              "a copy takes every table; start without one, and use 'millrace resync'"),
          new Verdict(
              "proxy(Type|Host|Port)|vitess\\.grpc\\.headers|ssl_socket_sni",
              false,
              "connections are direct, with no headers of yours"),
          new Verdict("decimal\\.handling\\.mode", true, "the Vitess connector ignores it"),
          new Verdict(
              "(transforms|predicates)\\..*",
              true,
              "its transform or predicate is not listed, so Connect never applies it"),
          new Verdict(
              "(key|value|header)\\.converter.*|(input|output)\\..*format|schema\\.(registry|context|name).*|kafka\\..*|bootstrap\\.servers|(producer|consumer|admin)\\..*"
                  + "|topic\\.(creation|cache|heartbeat|transaction).*|override\\.schema\\.change\\.topic|debezium\\..*|quarkus\\..*",
              true,
              "there is no Kafka"),
          new Verdict(
              "name|connector\\.class|tasks\\.max.*|config\\..*|errors\\..*|retriable\\..*|exactly\\.once\\.support|transaction\\.boundary.*|custom\\.metric\\.tags|cloud\\..*",
              true,
              "there is no Connect"),
          new Verdict(
              "offsets?\\..*|vitess\\.(offset\\..*|prev\\.num\\.tasks|connector\\.generation|inherit\\.epoch|shard\\.epoch\\.map)|zk(Path|Database)|tolerateStateMismatch|reportInsertedOffsets",
              true,
              "the job keeps its position in checkpoints"),
          new Verdict(
              "max\\..*|poll\\..*|buffer.*|ignorePartitionsWhenBatching|timeoutSeconds|retryCount|clickhouseClientInsertTimeoutMs|client_version|vitess\\.(keepalive.*|grpc\\..*)",
              true,
              "the job batches, times out and retries by itself"),
          new Verdict(
              "heartbeat\\..*|vitess\\.stream\\.keyspace\\.heartbeats|include\\.schema\\.changes|(database|schema)\\.history.*|signal\\..*|notification\\..*",
              true,
              "only rows are sent"),
          new Verdict(
              "vitess\\.(stop_on_reshard|exclude\\..*|vtctld.*)|tableRefreshInterval|bypass(SchemaValidation|FieldCleanup)|(customI|i)nsertFormat|event\\.processing.*",
              true,
              "the job finds shards, tables and types by itself"));

  private final Options options;
  private final Set<String> carried = new HashSet<>();

  Accounts(Options options) {
    this.options = options;
  }

  /** Finds the first of these, and counts them all as carried over. */
  Optional<Option> take(String... keys) {
    Stream.of(keys).forEach(key -> carried.add(key.toLowerCase(Locale.ROOT)));
    return options.find(keys);
  }

  String value(String key, String otherwise) {
    return take(key).map(Option::value).orElse(otherwise);
  }

  /** To look at without counting any as carried over. */
  Options options() {
    return options;
  }

  List<String> carriedOver() {
    return keys().filter(this::isCarried).toList();
  }

  /** By reason. */
  Map<String, List<String>> leftOut(boolean harmless) {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    keys()
        .filter(key -> !isCarried(key))
        .forEach(
            key -> {
              Verdict verdict = verdictOn(key);
              if (verdict.harmless == harmless) {
                byReason.computeIfAbsent(verdict.reason, reason -> new ArrayList<>()).add(key);
              }
            });
    return byReason;
  }

  private Verdict verdictOn(String key) {
    Verdict verdict =
        VERDICTS.stream()
            .filter(one -> key.matches("(?i)" + one.keys))
            .findFirst()
            .orElse(
                new Verdict(
                    "", false, "Millrace does not know it; the connector may have ignored it too"));
    boolean off = options.text(key, "false").matches("(?i)false|none|ignore");
    return !verdict.harmless && !verdict.keys.isEmpty() && off
        ? new Verdict("", true, "it is off")
        : verdict;
  }

  private boolean isCarried(String key) {
    return carried.contains(key.toLowerCase(Locale.ROOT));
  }

  private Stream<String> keys() {
    return options.all().stream().map(Option::key).distinct();
  }
}
