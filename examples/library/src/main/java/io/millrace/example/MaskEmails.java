package io.millrace.example;

import io.millrace.model.RowEdits;
import io.millrace.model.Rows;
import io.millrace.model.Secret;
import io.millrace.model.StreamEvent;
import io.millrace.model.StreamEventType;
import io.millrace.sink.ClickHouseSink;
import io.millrace.source.TableSelection;
import io.millrace.source.VitessSource;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Keeps a replica of the table {@code customers}, whose e-mail addresses show only their domain.
 */
public final class MaskEmails {

  private MaskEmails() {}

  /** Takes vtgate's gRPC address, a keyspace, and ClickHouse's URL. */
  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 3) {
      throw new IllegalArgumentException("usage: MaskEmails HOST:PORT KEYSPACE CLICKHOUSE_URL");
    }
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    build(
        flink,
        VitessSource.builder(arguments[0], arguments[1]),
        ClickHouseSink.builder("masked", arguments[2], "analytics")
            .password(new Secret(System.getenv().getOrDefault("CLICKHOUSE_PASSWORD", "")))
            .build());
    flink.execute("masked customers");
  }

  public static void build(
      StreamExecutionEnvironment flink, VitessSource.Builder vitess, ClickHouseSink sink) {
    VitessSource source =
        vitess
            .table(TableSelection.of("customers"))
            .ledger(sink.ledger())
            .review(sink.review())
            .build();
    flink.enableCheckpointing(5_000);
    flink
        .fromSource(source, WatermarkStrategy.noWatermarks(), "Vitess")
        .uid("source")
        .map(new Mask(), StreamEventType.INSTANCE)
        .sinkTo(sink)
        .uid("sink");
  }

  /** If the column is renamed, the job fails, and no address gets through. */
  private record Mask() implements MapFunction<StreamEvent, StreamEvent> {
    @Override
    public StreamEvent map(StreamEvent event) {
      return event instanceof Rows rows
          ? RowEdits.replaceText(rows, "email", email -> email.replaceFirst("^[^@]*", "***"))
          : event;
    }
  }
}
