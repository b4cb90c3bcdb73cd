package io.millrace.sink.target;

import io.millrace.model.PipelineStop;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.client.ClickHouse;
import io.millrace.sink.client.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads and alters the table of a {@link TargetEditor}. */
record EditedTable(ClickHouse clickHouse, SinkSettings settings, TargetDesign identity) {
  Optional<ExistingTable> read() {
    Map<String, ExistingTable> tables =
        ExistingTable.read(clickHouse, identity.database(), List.of(identity.name()));
    PipelineStop.onErrors(Targets.refusals(identity, tables));
    return Optional.ofNullable(tables.get(identity.name()));
  }

  /** Empty if this is a replay, and a later change has dropped the column. */
  Optional<ExistingTable> having(String column) {
    return read().filter(table -> table.record().orElseThrow().columnFor(column).isPresent());
  }

  ExistingTable existing() {
    return read().orElseThrow(() -> differs("it has been dropped"));
  }

  boolean isEmpty() {
    return clickHouse.query("SELECT 1 FROM " + identity.quotedName() + " LIMIT 1").isEmpty();
  }

  void alter(String command, TargetRecord next, List<String> disturbs) {
    new Dependents(clickHouse, identity).requireNoneOn(disturbs, false);
    clickHouse.queryLarge(new Alteration(command, next, disturbs).sql(inDdl(identity.name())));
  }

  /** ClickHouse cannot alter a key column, so the rows move to a new table. */
  void rebuild(ExistingTable table, Alteration step) {
    new Dependents(clickHouse, identity).requireNoneOn(step.disturbs(), true);
    String shadow = Target.shadowOf(table.name());
    String trial = Target.shadowOf(shadow);
    TableClauses clauses = new TableClauses(table.engine());
    Stream.of(trial, shadow).forEach(this::discard);
    Stream.of(
            "CREATE TABLE %s AS %s ENGINE = %s"
                .formatted(inDdl(trial), quoted(table.name()), clauses.withoutKeys()),
            step.sql(inDdl(trial)),
            "CREATE TABLE %s AS %s ENGINE = %s COMMENT %s"
                .formatted(
                    inDdl(shadow),
                    quoted(trial),
                    clauses.with(keyedAs(step.record()), step.record().storage()),
                    Sql.text(step.record().toComment())),
            "INSERT INTO %s SELECT * FROM %s".formatted(quoted(shadow), quoted(table.name())),
            "EXCHANGE TABLES " + quoted(table.name()) + " AND " + inDdl(shadow))
        .forEach(clickHouse::queryLarge);
    Stream.of(trial, shadow).forEach(this::discard);
  }

  PipelineStop differs(String reason) {
    return new PipelineStop(
        "target-differs",
        identity.layout().table(),
        "%s.%s cannot follow its source: %s."
            .formatted(identity.database(), identity.name(), reason),
        "drop that table, and start the pipeline without its saved state, so that it is copied again.");
  }

  void truncate() {
    if (read().isPresent()) {
      clickHouse.queryLarge(
          "TRUNCATE TABLE "
              + inDdl(identity.name())
              + " SETTINGS max_table_size_to_drop = 0, alter_sync = 1");
    }
  }

  private TargetDesign keyedAs(TargetRecord record) {
    List<String> key = List.of(record.storage().orderBy().replaceFirst("(?s)^\\((.*)\\)$", "$1"));
    return new TargetDesign(
        identity.pipeline(),
        identity.database(),
        identity.name(),
        identity.layout(),
        identity.mode(),
        List.of(),
        Map.of(),
        key,
        null,
        null,
        List.of(),
        null,
        null);
  }

  private void discard(String table) {
    clickHouse.execute(
        "DROP TABLE IF EXISTS " + inDdl(table) + " SETTINGS max_table_size_to_drop = 0");
  }

  private String inDdl(String table) {
    return quoted(table) + settings.replication().onCluster();
  }

  private String quoted(String table) {
    return Sql.table(identity.database(), table);
  }
}
