package io.millrace.source.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import binlogdata.Binlogdata.TableLastPK;
import com.google.protobuf.ByteString;
import io.millrace.model.Column;
import io.millrace.source.Fixtures;
import io.vitess.proto.Query;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LastKeysTest {
  private static final TableLastPK KEY =
      TableLastPK.newBuilder()
          .setTableName("t")
          .setLastpk(
              Query.QueryResult.newBuilder()
                  .addFields(Query.Field.newBuilder().setName("ID"))
                  .addRows(
                      Query.Row.newBuilder()
                          .addLengths(2)
                          .setValues(ByteString.copyFrom(new byte[] {-1, 0}))))
          .build();

  @ParameterizedTest
  @ValueSource(
      strings = {"bigint unsigned", "decimal(9,2)", "datetime(6)", "varchar(9)", "binary(16)"})
  void keepsAKeyThatComparesAsItSorts(String type) {
    assertThat(
            encode(Fixtures.column("id", type, false), List.of("id"), false).map(LastKeys::decode))
        .contains(KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"enum('b','a')", "set('a')", "float", "double", "bit(8)", "text", "blob"})
  void dropsAKeyThatCouldSkipRows(String type) {
    assertThat(encode(Fixtures.column("id", type, false), List.of("id"), false)).isEmpty();
  }

  @Test
  void dropsAKeyThatIsNotWholeAndUnique() {
    assertThat(encode(Fixtures.column("id", "int", true), List.of("id"), false)).isEmpty();
    assertThat(encode(Fixtures.column("id", "int", false), List.of(), false)).isEmpty();
    assertThat(encode(Fixtures.column("id", "varchar(9)", false), List.of("id"), true)).isEmpty();
    assertThat(encode(Fixtures.column("other", "int", false), List.of("other"), false)).isEmpty();
  }

  @Test
  void refusesADamagedKey() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> LastKeys.decode("////"))
        .withMessageContaining("damaged");
  }

  private static Optional<String> encode(Column column, List<String> key, boolean prefixKey) {
    return LastKeys.encode(KEY, Fixtures.definition("t", List.of(column), key, prefixKey));
  }
}
