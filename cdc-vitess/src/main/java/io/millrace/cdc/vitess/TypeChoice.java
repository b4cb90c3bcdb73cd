package io.millrace.cdc.vitess;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Chooses each column's type.
 *
 * @param textColumns matches {@code table.column} of the dates and times that travel as MySQL's
 *     text
 */
record TypeChoice(List<Pattern> textColumns) implements Serializable {

  CdcType of(String table, Column column) {
    boolean temporal = column.type().holdsDates() || column.type().kind() == ColumnType.Kind.TIME;
    String name = table + "." + column.name();
    return temporal && textColumns.stream().anyMatch(pattern -> pattern.matcher(name).matches())
        ? CdcType.STRING
        : CdcType.of(column.type());
  }
}
