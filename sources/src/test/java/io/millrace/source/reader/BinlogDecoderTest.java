package io.millrace.source.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import binlogdata.Binlogdata.RowChange;
import binlogdata.Binlogdata.RowEvent;
import binlogdata.Binlogdata.ShardGtid;
import binlogdata.Binlogdata.VEvent;
import binlogdata.Binlogdata.VEventType;
import binlogdata.Binlogdata.VGtid;
import com.google.protobuf.ByteString;
import io.millrace.model.Finding;
import io.millrace.model.GtidSet;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowCursor;
import io.millrace.model.RowImage;
import io.millrace.model.Rows;
import io.millrace.source.Fixtures;
import io.millrace.source.value.Charsets;
import io.millrace.source.value.ImageWriter;
import io.vitess.proto.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BinlogDecoderTest {
  private static final VEvent BEGIN = event(VEventType.BEGIN);
  private static final VEvent COMMIT = event(VEventType.COMMIT);
  private static final VEvent DDL = event(VEventType.DDL);

  private final BinlogDecoder decoder = decoderAt(Fixtures.position(10));

  @Test
  void numbersRowsWithinTheirTableAndTransaction() {
    accept(
        BEGIN,
        insert("a", 1),
        insert("b", 2),
        rows("a", RowChange.newBuilder().setBefore(image(1)).setAfter(image(3))),
        rows("a", RowChange.newBuilder().setBefore(image(3))),
        vgtid(11),
        COMMIT,
        BEGIN,
        insert("a", 4),
        vgtid(12),
        COMMIT);

    assertThat(drain(decoder))
        .containsExactly(
            "a 11.0 INSERT 1",
            "a 11.1 UPDATE 3",
            "a 11.2 DELETE 3",
            "a 12.0 INSERT 4",
            "b 11.0 INSERT 2");
    assertThat(decoder.bufferedBytes()).isZero();
    assertThat(decoder.drain()).isEmpty();
  }

  @Provide
  Arbitrary<List<List<String>>> transactions() {
    return Arbitraries.of("a", "b").list().ofMaxSize(4).list().ofMinSize(1).ofMaxSize(6);
  }

  @Property(seed = "1", tries = 200)
  void aReplayFromAnyCrashNumbersRowsAlike(
      @ForAll("transactions") List<List<String>> transactions,
      @ForAll @IntRange(max = 40) int crash) {
    List<VEvent> events = binlog(transactions, 0);
    BinlogDecoder whole = decoderAt(Fixtures.position(10));
    events.forEach(whole::accept);

    BinlogDecoder first = decoderAt(Fixtures.position(10));
    Set<String> delivered = new HashSet<>();
    for (VEvent event : events.subList(0, crash % events.size())) {
      first.accept(event);
      delivered.addAll(drain(first));
    }
    BinlogDecoder second = decoderAt(first.position());
    binlog(transactions, (int) first.position().count() - 10).forEach(second::accept);
    delivered.addAll(drain(second));

    assertThat(delivered).containsExactlyInAnyOrderElementsOf(drain(whole));
    assertThat(second.position()).isEqualTo(Fixtures.position(10L + transactions.size()));
  }

  @Test
  void aSecondBeginStartsTheNumberingAgain() {
    accept(BEGIN, insert("a", 1), BEGIN, insert("a", 1), insert("a", 2), vgtid(11), COMMIT);
    assertThat(drain(decoder))
        .containsExactly("a 11.0 INSERT 1", "a 11.0 INSERT 1", "a 11.1 INSERT 2");
  }

  @Test
  void thePositionMovesOnlyAtCommit() {
    accept(BEGIN, insert("a", 1), vgtid(11));
    assertThat(decoder.position()).isEqualTo(Fixtures.position(10));
    assertThat(decoder.commitSeconds()).isZero();
    assertThat(decoder.bufferedBytes()).isPositive();

    accept(COMMIT.toBuilder().setTimestamp(1234).build());
    assertThat(decoder.position()).isEqualTo(Fixtures.position(11));
    assertThat(decoder.commitSeconds()).isEqualTo(1234);
  }

  @Test
  void aStatementOutsideATransactionCommitsItself() {
    accept(vgtid(11), DDL, vgtid(12), event(VEventType.OTHER));
    assertThat(decoder.position()).isEqualTo(Fixtures.position(12));
  }

  @Test
  void createAsSelectIsNotPassedBeforeItsRows() {
    accept(BEGIN, vgtid(11), DDL);
    assertThat(decoder.position()).isEqualTo(Fixtures.position(10));

    accept(insert("a", 1), vgtid(11), COMMIT);
    assertThat(decoder.position()).isEqualTo(Fixtures.position(11));
    assertThat(drain(decoder)).containsExactly("a 11.0 INSERT 1");
  }

  @Test
  void aCommitWithoutVgtidCountsByItsOwnGtid() {
    accept(BEGIN, COMMIT.toBuilder().setEventGtid(Fixtures.SERVER + ":11").build());
    assertThat(decoder.position()).isEqualTo(Fixtures.position(11));
  }

  @Test
  void rowsWithoutAVgtidStopTheJob() {
    assertStops("rows-without-gtid", "a", BEGIN, insert("a", 1), COMMIT);
  }

  @Test
  void rowsWithAnUnchangedVgtidStopTheJob() {
    assertStops("rows-without-gtid", "a", BEGIN, insert("a", 1), vgtid(10), COMMIT);
  }

  @Test
  void markedPartialImagesStopTheJob() {
    RowChange.Bitmap marks = RowChange.Bitmap.newBuilder().setCount(2).build();
    assertStops(
        "partial-row-image",
        "a",
        BEGIN,
        rows("a", RowChange.newBuilder().setAfter(image(1)).setDataColumns(marks)));
    assertStops(
        "partial-row-image",
        "b",
        BEGIN,
        rows("b", RowChange.newBuilder().setAfter(image(1)).setJsonPartialValues(marks)));
  }

  @Test
  void nullInANotNullColumnBetraysAPartialImage() {
    assertStops(
        "partial-row-image",
        "a",
        BEGIN,
        rows(
            "a",
            RowChange.newBuilder()
                .setBefore(Query.Row.newBuilder().addLengths(-1).addLengths(-1))));
  }

  @Test
  void refusesRowsOutOfPlace() {
    assertThatIllegalStateException()
        .isThrownBy(() -> accept(insert("a", 1)))
        .withMessageContaining("outside a transaction");
    assertThatIllegalStateException()
        .isThrownBy(() -> accept(BEGIN, insert("c", 1)))
        .withMessageContaining("FIELD");
  }

  @Test
  void aDdlAtTheOpeningPositionIsARepeat() {
    accept(vgtid(10), DDL);
    assertThat(decoder.hasRepeated()).isTrue();
    accept(vgtid(11), DDL);
    assertThat(decoder.hasRepeated()).isFalse();
  }

  private void assertStops(String rule, String table, VEvent... events) {
    Finding finding =
        catchThrowableOfType(PipelineStop.class, () -> accept(events)).findings().get(0);
    assertThat(finding.rule()).isEqualTo(rule);
    assertThat(finding.table()).isEqualTo(table);
    assertThat(finding.cause()).startsWith("On shard -80 after " + Fixtures.position(10));
    assertThat(decoder.position()).isEqualTo(Fixtures.position(10));
  }

  private void accept(VEvent... events) {
    Arrays.stream(events).forEach(decoder::accept);
  }

  private static BinlogDecoder decoderAt(GtidSet position) {
    BinlogDecoder decoder = new BinlogDecoder("-80", position);
    Charsets charsets =
        new Charsets(
            query -> {
              throw new AssertionError(query);
            });
    for (String table : List.of("a", "b")) {
      decoder.trust(
          Fixtures.origin(table), ImageWriter.forBinlog(Fixtures.table(table), charsets), false);
    }
    return decoder;
  }

  private static List<VEvent> binlog(List<List<String>> transactions, int from) {
    List<VEvent> events = new ArrayList<>();
    for (int index = from; index < transactions.size(); index++) {
      events.add(BEGIN);
      int id = index * 10;
      for (String table : transactions.get(index)) {
        events.add(insert(table, id++));
      }
      events.add(vgtid(11 + index));
      events.add(COMMIT);
    }
    return events;
  }

  /** Each row as "table transaction.ordinal operation id". */
  private static List<String> drain(BinlogDecoder decoder) {
    List<String> lines = new ArrayList<>();
    for (Rows rows : decoder.drain()) {
      for (RowCursor row = rows.cursor(); row.next(); ) {
        RowImage image = row.operation().hasAfter() ? row.after() : row.before();
        lines.add(
            "%s %s.%s %s %s"
                .formatted(
                    rows.origin().table(),
                    row.transaction(),
                    row.ordinal(),
                    row.operation(),
                    image.text(0)));
      }
    }
    return lines;
  }

  private static VEvent event(VEventType type) {
    return VEvent.newBuilder().setType(type).build();
  }

  private static VEvent vgtid(int transactions) {
    return VEvent.newBuilder()
        .setType(VEventType.VGTID)
        .setVgtid(
            VGtid.newBuilder()
                .addShardGtids(
                    ShardGtid.newBuilder().setGtid(Fixtures.position(transactions).toString())))
        .build();
  }

  private static VEvent insert(String table, int id) {
    return rows(table, RowChange.newBuilder().setAfter(image(id)));
  }

  private static VEvent rows(String table, RowChange.Builder change) {
    return VEvent.newBuilder()
        .setType(VEventType.ROW)
        .setRowEvent(RowEvent.newBuilder().setTableName(table).addRowChanges(change))
        .build();
  }

  private static Query.Row image(int id) {
    String text = Integer.toString(id);
    return Query.Row.newBuilder()
        .addLengths(text.length())
        .addLengths(-1)
        .setValues(ByteString.copyFromUtf8(text))
        .build();
  }
}
