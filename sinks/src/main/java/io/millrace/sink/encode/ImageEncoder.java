package io.millrace.sink.encode;

import static java.util.stream.Collectors.joining;

import io.millrace.model.ByteWriter;
import io.millrace.model.Column;
import io.millrace.model.ColumnType.Kind;
import io.millrace.model.Finding;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowImage;
import io.millrace.model.TableLayout;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.encode.ValueEncoder.Outcome;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Writes the source's columns of a row. Names are resolved to positions once, per layout. */
public final class ImageEncoder {
  private static final int MAX_QUOTED = 80;

  private final TableLayout layout;
  private final ColumnMapping[] mappings;
  private final ValueEncoder[] encoders;
  private final boolean[] nullable;
  private final byte[][] blanks;
  private final boolean[] placing;
  private final int[] placeColumns;
  private final Consumer<ColumnMapping> replaced;

  /**
   * @param place the columns that decide where a row is stored
   * @param replaced told of each value that a policy replaces
   */
  public ImageEncoder(
      TableLayout layout,
      List<ColumnMapping> mappings,
      Collection<String> place,
      Consumer<ColumnMapping> replaced) {
    this.layout = layout;
    this.mappings = mappings.toArray(ColumnMapping[]::new);
    this.replaced = replaced;
    encoders = mappings.stream().map(ColumnMapping::encoder).toArray(ValueEncoder[]::new);
    blanks = mappings.stream().map(ColumnMapping::blank).toArray(byte[][]::new);
    placeColumns = place.stream().mapToInt(layout::indexOf).toArray();
    nullable = new boolean[encoders.length];
    placing = new boolean[encoders.length];
    for (int column = 0; column < encoders.length; column++) {
      nullable[column] = mappings.get(column).nullable();
      placing[column] = place.contains(layout.columns().get(column).name());
    }
  }

  public void writeRow(RowImage image, ByteWriter out) {
    for (int column = 0; column < encoders.length; column++) {
      if (!writeValue(image, column, out)) {
        replaced.accept(mappings[column]);
      }
    }
  }

  /** Only what finds the old row, so that a deleted row's values do not live on. */
  public void writeTombstone(RowImage image, ByteWriter out) {
    for (int column = 0; column < encoders.length; column++) {
      if (placing[column]) {
        writeValue(image, column, out);
      } else {
        out.write(blanks[column]);
      }
    }
  }

  /** Compares bytes, as ClickHouse does: a key that changes its letter case has moved. */
  public boolean moves(RowImage before, RowImage after) {
    for (int column : placeColumns) {
      if (!before.sameValue(column, after)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the value was written as it is. */
  private boolean writeValue(RowImage image, int column, ByteWriter out) {
    if (image.isNull(column)) {
      if (!nullable[column]) {
        throw unexpected(image, column);
      }
      out.writeByte(1);
      return true;
    }
    int mark = out.size();
    if (nullable[column]) {
      out.writeByte(0);
    }
    Outcome outcome;
    try {
      outcome = encoders[column].write(image.data(), image.start(column), image.end(column), out);
    } catch (NumberFormatException e) {
      throw unexpected(image, column);
    }
    if (outcome == Outcome.EXACT) {
      return true;
    }
    InvalidDates policy = mappings[column].policy();
    if (policy == InvalidDates.FAIL) {
      throw invalidDate(image, column);
    }
    if (policy == InvalidDates.NULL) {
      out.truncate(mark);
      out.writeByte(1);
    }
    return false;
  }

  private PipelineStop invalidDate(RowImage image, int column) {
    String name = layout.columns().get(column).name();
    String cause = describe(image, column) + ", which " + mappings[column].plainType();
    Finding finding =
        layout.key().contains(name)
            ? Finding.error(
                    "invalid-date",
                    layout.table(),
                    cause + " cannot hold. Replacing it could merge two keys.",
                    "store the column as text, and run again.")
                .with(List.of(new Finding.Setting(name, "type", "String")))
            : Finding.error(
                    "invalid-date",
                    layout.table(),
                    cause + " cannot hold.",
                    "set on-invalid-date to null or clamp, under sink or for the column, and run"
                        + " again. To keep such values, give the column 'type: String'.")
                .with(List.of(new Finding.Setting(name, "on-invalid-date", "null")));
    return new PipelineStop(List.of(finding));
  }

  private PipelineStop unexpected(RowImage image, int column) {
    return new PipelineStop(
        "unexpected-value",
        layout.table(),
        describe(image, column)
            + ", which is no value of "
            + layout.columns().get(column).type()
            + ".",
        "run 'millrace resync PIPELINE " + layout.table() + "', and run again.");
  }

  private String describe(RowImage image, int column) {
    String key =
        layout.key().stream()
            .map(name -> name + "=" + quote(image, layout.indexOf(name)))
            .collect(joining(", "));
    return "Column %s.%s holds %s in %s"
        .formatted(
            layout.table(),
            layout.columns().get(column).name(),
            quote(image, column),
            key.isEmpty() ? "a row without a key" : "the row with " + key);
  }

  private String quote(RowImage image, int index) {
    if (image.isNull(index)) {
      return "NULL";
    }
    Column column = layout.columns().get(index);
    Kind kind = column.type().kind();
    String text =
        kind == Kind.BINARY || kind == Kind.BIT
            ? "0x" + HexFormat.of().formatHex(image.data(), image.start(index), image.end(index))
            : Objects.requireNonNull(image.text(index));
    return text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
  }
}
