package io.millrace.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "int|INTEGER|false|[]", "TINYINT(1)|INTEGER|false|[1]", "bigint unsigned|INTEGER|true|[]",
            "int(5) unsigned zerofill|INTEGER|true|[5]",
        "decimal(65,30)|DECIMAL|false|[65, 30]", "datetime(6)|DATETIME|false|[6]",
            "varbinary(16)|BINARY|false|[16]", "mediumtext|TEXT|false|[]",
        "enum('a(1)','b unsigned')|ENUM|false|[]", "geomcollection|SPATIAL|false|[]",
            "vector(3)|UNKNOWN|false|[3]"
      })
  void readsDeclarations(String declaration, ColumnType.Kind kind, boolean unsigned, String sizes) {
    ColumnType type = new ColumnType(declaration, null);
    assertThat(type.kind()).isEqualTo(kind);
    assertThat(type.unsigned()).isEqualTo(unsigned);
    assertThat(type.sizes()).hasToString(sizes);
  }

  @Test
  void readsLabelsWithQuotesAndEscapes() {
    assertThat(
            new ColumnType("enum('','it''s','''','a,b)','c\\\\n','d\\n\\r\\0')", "utf8mb4")
                .labels())
        .containsExactly("", "it's", "'", "a,b)", "c\\n", "d\n\r\0");
  }

  @Provide
  Arbitrary<List<String>> labels() {
    return Arbitraries.strings()
        .withChars("'\\,() n0r\n\r\0é\"")
        .ofMaxLength(6)
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  @Property(seed = "1", tries = 500)
  void readsAnyLabelsAsMySqlQuotesThem(@ForAll("labels") List<String> labels) {
    String declaration =
        labels.stream()
            .map(
                label ->
                    label
                        .replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\0", "\\0"))
            .collect(joining("','", "set('", "')"));
    assertThat(new ColumnType(declaration, "utf8mb4").labels()).isEqualTo(labels);
  }
}
