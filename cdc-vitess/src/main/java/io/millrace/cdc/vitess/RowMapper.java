package io.millrace.cdc.vitess;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.model.ColumnType;
import io.millrace.model.Operation;
import io.millrace.model.PipelineStop;
import io.millrace.model.RowCursor;
import io.millrace.model.RowImage;
import io.millrace.model.Rows;
import io.millrace.model.TableLayout;
import io.millrace.model.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.data.RecordData;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.runtime.typeutils.BinaryRecordDataGenerator;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one shard's layout into events of the table's shared schema. */
final class RowMapper {

  private final TableId table;
  private final TableLayout layout;
  private final int[] key;
  private final List<Function<RowImage, @Nullable Object>> readers = new ArrayList<>();
  private final BinaryRecordDataGenerator generator;

  RowMapper(TableId table, TableLayout layout, SharedSchema schema) {
    this.table = table;
    this.layout = layout;
    key = layout.key().stream().mapToInt(layout::indexOf).toArray();
    schema.fields().forEach(field -> readers.add(readerOf(field)));
    generator =
        new BinaryRecordDataGenerator(
            schema.fields().stream().map(Field::dataType).toArray(DataType[]::new));
  }

  void map(Rows rows, Consumer<Event> out) {
    for (RowCursor row = rows.cursor(); row.next(); ) {
      Operation operation = row.operation();
      if (operation == Operation.UPDATE && hasSameKey(row.before(), row.after())) {
        out.accept(
            DataChangeEvent.updateEvent(table, recordOf(row.before()), recordOf(row.after())));
        continue;
      }
      // Flink CDC routes an update by its new key, past the earlier changes of the old one.
      if (operation.hasBefore()) {
        out.accept(DataChangeEvent.deleteEvent(table, recordOf(row.before())));
      }
      if (operation.hasAfter()) {
        out.accept(DataChangeEvent.insertEvent(table, recordOf(row.after())));
      }
    }
  }

  private boolean hasSameKey(RowImage before, RowImage after) {
    for (int column : key) {
      if (!before.sameValue(column, after)) {
        return false;
      }
    }
    return true;
  }

  private RecordData recordOf(RowImage image) {
    Object[] values = new Object[readers.size()];
    for (int field = 0; field < values.length; field++) {
      values[field] = readers.get(field).apply(image);
    }
    return generator.generate(values);
  }

  private Function<RowImage, @Nullable Object> readerOf(Field field) {
    Optional<String> own = layout.columnNames().stream().filter(field::answersTo).findFirst();
    if (own.isEmpty()) {
      Object constant =
          field.fill() == null || field.isDroppedIn(layout)
              ? null
              : parse(field.fill(), field.type());
      return image -> constant;
    }
    int index = layout.indexOf(own.get());
    ColumnType.Kind kind = layout.columns().get(index).type().kind();
    return image -> {
      try {
        return image.isNull(index)
            ? null
            : read(image.data(), image.start(index), image.end(index), kind, field.type());
      } catch (DateTimeException invalid) {
        throw invalidDate(image, index);
      }
    };
  }

  private static Object read(byte[] data, int start, int end, ColumnType.Kind kind, CdcType type) {
    boolean text = type.family() == CdcType.Family.TEXT;
    if (kind == ColumnType.Kind.BIT) {
      return parse(new BigInteger(1, data, start, end - start).toString(), type);
    } else if (kind == ColumnType.Kind.TIME && !text) {
      return ValueText.microsOfTime(data, start, end);
    } else if (kind == ColumnType.Kind.DECIMAL && text) {
      // Without ZEROFILL's padding, which only a copy has.
      return parse(new BigDecimal(ValueText.text(data, start, end)).toPlainString(), type);
    }
    return type.valueOf(data, start, end);
  }

  private static Object parse(String text, CdcType type) {
    byte[] bytes = text.getBytes(UTF_8);
    return type.valueOf(bytes, 0, bytes.length);
  }

  private PipelineStop invalidDate(RowImage image, int column) {
    String name = layout.table() + "." + layout.columnNames().get(column);
    String row =
        IntStream.of(key)
            .mapToObj(part -> layout.columnNames().get(part) + "=" + image.text(part))
            .collect(joining(", "));
    return new PipelineStop(
        "invalid-date",
        layout.table(),
        "Column %s holds %s in the row with %s, which is no date to Flink CDC."
            .formatted(name, image.text(column), row),
        "add "
            + name
            + " to the source's text-columns, and start the pipeline without its saved state.");
  }
}
