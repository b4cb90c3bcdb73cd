package io.millrace.cdc.vitess;

import io.millrace.model.TableLayout;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column as Flink CDC knows it. It is part of the saved state.
 *
 * @param formerNames its names earlier in this generation, which a lagging shard still uses
 * @param added whether it was added in this generation
 * @param fill the value of the rows that are older than it
 */
record Field(
    String name,
    List<String> formerNames,
    CdcType type,
    boolean nullable,
    boolean added,
    @Nullable String fill) {

  boolean answersTo(String column) {
    return name.equals(column) || formerNames.contains(column);
  }

  boolean isDroppedIn(TableLayout layout) {
    return layout.history().dropped().stream().anyMatch(this::answersTo);
  }

  Field renamed(String next) {
    List<String> former = Stream.concat(formerNames.stream(), Stream.of(name)).toList();
    return new Field(next, former, type, nullable, added, fill);
  }

  Field as(CdcType nextType, boolean nextNullable) {
    return new Field(name, formerNames, nextType, nextNullable, added, fill);
  }

  DataType dataType() {
    return type.toDataType(nullable);
  }

  org.apache.flink.cdc.common.schema.Column toColumn() {
    return org.apache.flink.cdc.common.schema.Column.physicalColumn(name, dataType(), null, fill);
  }
}
