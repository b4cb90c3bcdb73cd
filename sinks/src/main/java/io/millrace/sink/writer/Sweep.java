package io.millrace.sink.writer;

import static io.millrace.sink.target.TargetDesign.IS_DELETED;
import static io.millrace.sink.target.TargetDesign.ROW_NUMBER;
import static io.millrace.sink.target.TargetDesign.SHARD;
import static io.millrace.sink.target.TargetDesign.VERSION;
import static java.util.stream.Collectors.joining;

import io.millrace.model.Mode;
import io.millrace.model.RowVersion;
import io.millrace.model.StreamEvent.Copied;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import io.millrace.sink.target.TargetDesign;
import java.math.BigInteger;
import java.util.List;

/** Removes what a finished copy has not replaced. It is safe to repeat, and beside other writes. */
record Sweep(TargetDesign design, int generation, List<Copied> copies) {

  void run(ClickHouse clickHouse) {
    if (design.mode() == Mode.REPLICA && generation > 1) {
      deleteOlderGenerations(clickHouse);
    } else if (design.mode() == Mode.LOG && design.layout().key().isEmpty()) {
      deleteSurplusRows(clickHouse);
    }
  }

  /** FINAL is taken per partition, so that a row which has left its partition is deleted there. */
  private void deleteOlderGenerations(ClickHouse clickHouse) {
    String place = Sql.names(design.place());
    String floor = literal(RowVersion.floor(generation));
    clickHouse.queryLarge(
        "INSERT INTO %s (%s, %s, %s) SELECT %s, %s, 1 FROM %s FINAL WHERE %s < %s"
                .formatted(
                    design.quotedName(),
                    place,
                    VERSION,
                    IS_DELETED,
                    place,
                    floor,
                    design.quotedName(),
                    VERSION,
                    floor)
            + " SETTINGS do_not_merge_across_partitions_select_final = 1");
  }

  /** A keyless copy that started over may have found fewer rows than its first attempt wrote. */
  private void deleteSurplusRows(ClickHouse clickHouse) {
    String beyondTheEnd =
        copies.stream()
            .map(
                copy ->
                    "(%s = %s AND %s >= %s)"
                        .formatted(SHARD, Sql.text(copy.origin().shard()), ROW_NUMBER, copy.rows()))
            .collect(joining(" OR "));
    String surplus =
        " FROM %s WHERE %s = %s AND (%s)"
            .formatted(
                design.quotedName(),
                VERSION,
                literal(RowVersion.ofCopiedRow(generation)),
                beyondTheEnd);
    if (!clickHouse.queryLarge("SELECT 1" + surplus + " LIMIT 1").isEmpty()) {
      clickHouse.queryLarge("DELETE" + surplus);
    }
  }

  private static String literal(BigInteger version) {
    return "toUInt128('" + version + "')";
  }
}
