package io.millrace.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.Mode;
import io.millrace.model.Operation;
import io.millrace.model.Origin;
import io.millrace.model.Rows;
import io.millrace.model.TableLayout;
import io.millrace.sink.target.TargetDesign;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds the records that tests share, so that a new component is added in one place. */
public final class Fixtures {
  public static final int EPOCH = 2;
  public static final int GENERATION = 7;
  public static final long COMMIT_SECONDS = 1_700_000_000;

  private Fixtures() {}

  public static Column column(String name, String type, boolean nullable) {
    return new Column(name, new ColumnType(type, null), nullable, null);
  }

  public static TableLayout layout(List<String> key, Column... columns) {
    return new TableLayout("shop", "t", List.of(columns), key);
  }

  public static TargetDesign design(TableLayout layout, Mode mode, List<String> orderBy) {
    TargetSettings target =
        new TargetSettings("t", mode, null, orderBy, null, null, null, null, Map.of(), null, null);
    return TargetDesign.of(
        layout,
        ClickHouseSink.builder("shop", "http://clickhouse.invalid", "db")
            .target(target)
            .build()
            .settings());
  }

  /** One row of shard -80. An image is its values with "|" between them, and "NULL" for NULL. */
  public static Rows row(
      TableLayout layout, Operation operation, long transaction, long ordinal, String... images) {
    Rows.Builder batch = new Rows.Builder(new Origin(layout, "-80", EPOCH, GENERATION));
    batch.row(operation, transaction, ordinal, COMMIT_SECONDS);
    for (String image : images) {
      int[] lengths =
          Arrays.stream(image.split("\\|", -1))
              .mapToInt(value -> value.equals("NULL") ? -1 : value.getBytes(UTF_8).length)
              .toArray();
      batch.image(lengths, ByteBuffer.wrap(image.replaceAll("NULL|\\|", "").getBytes(UTF_8)));
    }
    return batch.build();
  }
}
