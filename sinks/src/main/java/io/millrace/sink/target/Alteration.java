package io.millrace.sink.target;

import io.millrace.sink.client.Sql;
import java.util.List;

/**
 * One ALTER TABLE, which also writes the table's record.
 *
 * @param command empty if only the record changes
 * @param disturbs the existing columns that it renames, retypes or drops
 */
record Alteration(String command, TargetRecord record, List<String> disturbs) {
  String sql(String quotedTable) {
    return "ALTER TABLE %s %sMODIFY COMMENT %s SETTINGS alter_sync = 1, mutations_sync = 1"
        .formatted(
            quotedTable, command.isEmpty() ? "" : command + ", ", Sql.text(record.toComment()));
  }
}
