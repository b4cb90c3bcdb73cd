package io.millrace.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.model.ByteWriter;
import io.millrace.model.Column;
import io.millrace.model.ColumnType.Kind;
import io.millrace.model.PipelineStop;
import io.millrace.model.Rows;
import io.millrace.source.catalog.SourceTable;
import io.vitess.proto.Query;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Puts VStream's rows into a batch, mending the values that copy and binlog deliver differently. A
 * table with no such column is copied as it is. For one thread.
 */
public final class ImageWriter {
  private final List<Optional<UnaryOperator<byte[]>>> repairs;
  private final boolean needsRepair;
  private final int[] lengths;

  private ImageWriter(List<Optional<UnaryOperator<byte[]>>> repairs) {
    this.repairs = repairs;
    needsRepair = repairs.stream().anyMatch(Optional::isPresent);
    lengths = new int[repairs.size()];
  }

  public static ImageWriter forCopy(SourceTable table, Charsets charsets) {
    return new ImageWriter(
        table.selectedColumns().stream().map(column -> inCopy(table, column, charsets)).toList());
  }

  public static ImageWriter forBinlog(SourceTable table, Charsets charsets) {
    return new ImageWriter(
        table.selectedColumns().stream().map(column -> inBinlog(table, column, charsets)).toList());
  }

  public void write(Query.Row row, Rows.Builder batch) {
    if (row.getLengthsCount() != lengths.length) {
      throw new IllegalArgumentException(
          "a row has " + row.getLengthsCount() + " values for " + lengths.length + " columns");
    }
    for (int column = 0; column < lengths.length; column++) {
      lengths[column] = (int) row.getLengths(column);
    }
    ByteBuffer values = row.getValues().asReadOnlyByteBuffer();
    batch.image(lengths, needsRepair ? repaired(values) : values);
  }

  private ByteBuffer repaired(ByteBuffer values) {
    ByteWriter repaired = new ByteWriter();
    for (int column = 0; column < lengths.length; column++) {
      if (lengths[column] >= 0) {
        byte[] value = new byte[lengths[column]];
        values.get(value);
        Optional<UnaryOperator<byte[]>> repair = repairs.get(column);
        byte[] right = repair.isPresent() ? repair.get().apply(value) : value;
        lengths[column] = right.length;
        repaired.write(right);
      }
    }
    return ByteBuffer.wrap(repaired.toArray());
  }

  private static Optional<UnaryOperator<byte[]>> inCopy(
      SourceTable table, Column column, Charsets charsets) {
    Kind kind = column.type().kind();
    if (kind == Kind.FLOAT) {
      return Optional.of(ExactFloat::decode);
    }
    Optional<UnaryOperator<byte[]>> toUtf8 = charsets.toUtf8(column.type().charset());
    List<String> labels = table.labels().get(column.name());
    if (labels == null) {
      return toUtf8;
    }
    // The copy has the true labels, so it shows when the user's are wrong.
    UnaryOperator<byte[]> check = relabel(table, column, labels, labels);
    return Optional.of(value -> check.apply(toUtf8.orElse(UnaryOperator.identity()).apply(value)));
  }

  private static Optional<UnaryOperator<byte[]>> inBinlog(
      SourceTable table, Column column, Charsets charsets) {
    return switch (column.type().kind()) {
      case JSON -> Optional.of(JsonText::asMySqlPrints);
      case DOUBLE -> column.type().sizes().stream().skip(1).findFirst().map(ImageWriter::rounded);
      case TEXT -> charsets.toUtf8(column.type().charset());
      // Vitess takes labels from the table's definition, so they are UTF-8 in any character set.
      case ENUM, SET ->
          Optional.ofNullable(table.labels().get(column.name()))
              .map(labels -> relabel(table, column, column.type().labels(), labels));
      default -> Optional.empty();
    };
  }

  /** DOUBLE(M,D) can store 1.14 as 1.1400000000000001, and every query shows 1.14. */
  private static UnaryOperator<byte[]> rounded(int decimals) {
    return value -> {
      double stored = Double.parseDouble(new String(value, UTF_8));
      return stored == 0
          ? value
          : new BigDecimal(stored)
              .setScale(decimals, RoundingMode.HALF_EVEN)
              .toPlainString()
              .getBytes(UTF_8);
    };
  }

  private static UnaryOperator<byte[]> relabel(
      SourceTable table, Column column, List<String> arriving, List<String> right) {
    Map<String, String> mapping = new HashMap<>(Map.of("", ""));
    for (int index = 0; index < arriving.size(); index++) {
      mapping.put(arriving.get(index), right.get(index));
    }
    boolean isSet = column.type().kind() == Kind.SET;
    return value -> {
      String text = new String(value, UTF_8);
      List<String> labels = isSet ? Arrays.asList(text.split(",", -1)) : List.of(text);
      if (!mapping.keySet().containsAll(labels)) {
        throw new PipelineStop(
            "unreadable-labels",
            table.name(),
            "Column %s.%s holds '%s', which is not among its 'labels'."
                .formatted(table.name(), column.name(), text),
            "correct the column's 'labels'.");
      }
      return labels.stream()
          .map(label -> Objects.requireNonNull(mapping.get(label)))
          .collect(joining(","))
          .getBytes(UTF_8);
    };
  }
}
