package io.millrace.sink.writer;

import io.millrace.model.ByteWriter;
import io.millrace.model.Finding;
import io.millrace.model.KeyRange;
import io.millrace.model.PipelineStop;
import io.millrace.model.Rows;
import io.millrace.model.StreamEvent.Copied;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.encode.ColumnMapping;
import io.millrace.sink.encode.RowBinary;
import io.millrace.sink.ledger.WriterLedger;
import io.millrace.sink.target.TargetDesign;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.metrics.Counter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Buffers and writes one generation of one target. Only the task thread calls it. */
final class TargetWriter {
  private static final Logger LOG = LoggerFactory.getLogger(TargetWriter.class);

  /** What all the targets of a writer share. */
  record Shared(ClickHouse clickHouse, WriterLedger ledger, Background background) {}

  private final Shared shared;
  private final TargetDesign design;
  private final int generation;
  private final Counter replacedValues;
  private final RowEncoder encoder;
  private final List<String> columns;
  private final byte[] header;
  private final Map<String, Copied> copies = new HashMap<>();
  private final Set<String> columnsWithReplacedValues = new HashSet<>();
  private ByteWriter buffer = new ByteWriter();
  private CompletableFuture<Void> inserted = CompletableFuture.completedFuture(null);
  private boolean swept;

  TargetWriter(
      Shared shared, TargetDesign design, int generation, boolean swept, Counter replacedValues) {
    this.shared = shared;
    this.design = design;
    this.generation = generation;
    this.swept = swept;
    this.replacedValues = replacedValues;
    encoder = new RowEncoder(design, this::onReplaced);
    columns = List.copyOf(design.columns().keySet());
    header = RowBinary.header(columns, design.columns().values());
  }

  TargetDesign design() {
    return design;
  }

  int generation() {
    return generation;
  }

  int bufferedBytes() {
    return buffer.size();
  }

  boolean isInserting() {
    return !inserted.isDone();
  }

  void add(Rows rows) {
    encoder.encode(rows, buffer);
  }

  /** Starts an insert of what is buffered. */
  void send() {
    if (buffer.size() == 0) {
      return;
    }
    ByteWriter body = buffer;
    buffer = new ByteWriter();
    CompletableFuture<Void> insert = shared.background.insert(body.size(), () -> insert(body));
    inserted = CompletableFuture.allOf(inserted, insert);
  }

  /** Records a finished copy, and returns whether that completes the generation's. */
  boolean completes(Copied copy) {
    copies.put(copy.origin().shard(), copy);
    return !swept && KeyRange.coverEverything(copies.values().stream().map(Copied::range).toList());
  }

  /** Sweeps once what has been sent is stored, so that readers never miss a row. */
  void sweep() {
    swept = true;
    Sweep sweep = new Sweep(design, generation, List.copyOf(copies.values()));
    shared.background.chore(
        inserted,
        () -> {
          sweep.run(shared.clickHouse);
          shared.ledger.markSwept(design.layout().table(), generation);
        });
  }

  private void insert(ByteWriter body) {
    try {
      shared.clickHouse.insert(
          design.quotedName(),
          columns,
          out -> {
            out.write(header);
            body.writeTo(out);
          });
    } catch (PipelineStop refusal) {
      Finding why = refusal.findings().get(0);
      throw new PipelineStop(
          why.rule(),
          design.layout().table(),
          "Cannot write to " + design.database() + "." + design.name() + ". " + why.cause(),
          why.fix());
    }
  }

  private void onReplaced(ColumnMapping mapping) {
    replacedValues.inc();
    String table = design.layout().table();
    String column = mapping.column().name();
    if (columnsWithReplacedValues.add(column)) {
      Finding finding =
          Finding.warning(
              "date-replaced",
              table,
              "Column %s.%s holds dates that ClickHouse cannot, which are %s."
                  .formatted(
                      table,
                      column,
                      mapping.policy() == InvalidDates.NULL ? "written as NULL" : "clamped"),
              "none is needed. To keep such values, give the column 'type: String'.");
      LOG.warn("{}", finding);
      shared.background.chore(
          CompletableFuture.completedFuture(null), () -> shared.ledger.raise(finding, column));
    }
  }
}
