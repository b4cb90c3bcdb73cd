package io.millrace.sink.ledger;

import io.millrace.model.ByteWriter;
import io.millrace.model.DeadLetter;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.encode.RowBinary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The table of the rows that could not be converted. A replay replaces its own rows, and all
 * expire.
 */
public record DeadLetterTable(ClickHouse clickHouse, SinkSettings settings, Duration ttl) {
  public static final String NAME = LedgerTable.NAME + "_dead_letters";
  private static final List<String> COLUMNS =
      List.of("pipeline", "source_table", "shard", "position", "row", "rule", "reason");

  public void write(List<DeadLetter> letters) {
    ByteWriter body = new ByteWriter();
    List<String> columns = Stream.concat(COLUMNS.stream(), Stream.of("expires")).toList();
    body.write(
        RowBinary.header(
            columns,
            Stream.concat(COLUMNS.stream().map(column -> "String"), Stream.of("DateTime('UTC')"))
                .toList()));
    for (DeadLetter letter : letters) {
      Stream.of(
              settings.pipeline(),
              letter.origin().table(),
              letter.origin().shard(),
              letter.position(),
              letter.values(),
              letter.reason().rule(),
              letter.reason().cause())
          .forEach(cell -> body.write(RowBinary.string(cell)));
      body.writeInt((int) Instant.now().plus(ttl).getEpochSecond());
    }
    LedgerTable.insertOrCreate(
        clickHouse,
        settings,
        NAME,
        columns,
        body,
        "(%s String, written DateTime('UTC') DEFAULT now(), expires DateTime('UTC')) ENGINE = %s ORDER BY (pipeline, source_table, shard, position, sipHash128(row)) TTL expires COMMENT 'millrace dead letters, format 1'"
            .formatted(
                String.join(" String, ", COLUMNS),
                settings.replication().engine("ReplacingMergeTree")));
  }
}
