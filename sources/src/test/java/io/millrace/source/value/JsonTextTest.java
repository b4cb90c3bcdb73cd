package io.millrace.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTextTest {
  /** One document in both spellings. */
  record Document(String vitess, String mysql) {
    static Document same(String text) {
      return new Document(text, text);
    }
  }

  /** By UTF-8 length, then by bytes; for one length, hexadecimal sorts as the bytes do. */
  private static final Comparator<String> KEY_ORDER =
      Comparator.comparingInt((String key) -> key.getBytes(UTF_8).length)
          .thenComparing(key -> HexFormat.of().formatHex(key.getBytes(UTF_8)));

  @Provide
  Arbitrary<Document> documents() {
    return document(3);
  }

  @Property(seed = "1", tries = 500)
  void anyDocumentComesOutAsMySqlPrintsIt(@ForAll("documents") Document document) {
    assertThat(rewritten(document.vitess())).isEqualTo(document.mysql());
    assertThat(rewritten(document.mysql())).isEqualTo(document.mysql());
  }

  @Test
  void ordersKeysByTheirBytesNotByTheirEscapes() {
    assertThat(rewritten("{\"aa\": 1, \"é\": 2, \"b\": 3, \"\\n\": 4, \"\\u0001\": 5}"))
        .isEqualTo("{\"\\u0001\": 5, \"\\n\": 4, \"b\": 3, \"aa\": 1, \"é\": 2}");
  }

  @ParameterizedTest
  @CsvSource({
    "1.2345678901234567e15,1234567890123456.7",
    "-1.0000000000000002e15,-1000000000000000.2",
    "[1.2345678901234567e15],[1234567890123456.7]"
  })
  void writesSeventeenDigitsTimesTenToTheFifteenPlainly(String vitess, String mysql) {
    assertThat(rewritten(vitess)).isEqualTo(mysql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1e15",
        "1.234567890123456e15",
        "-1.234567890123456e15",
        "1.2345678901234567e16",
        "1.234567890123456e-15",
        "1.234567890123456e115",
        "[\"1.2345678901234567e15\"]"
      })
  void leavesOtherSpellingsAlone(String json) {
    assertThat(rewritten(json)).isEqualTo(json);
  }

  private static Arbitrary<Document> document(int depth) {
    Arbitrary<String> texts =
        Arbitraries.strings().withChars("abé€\"\\\n\t\b\u0001\u001f{}[],: u").ofMaxLength(4);
    Arbitrary<Document> scalars =
        Arbitraries.oneOf(
                texts.map(JsonTextTest::quoted),
                Arbitraries.of(
                    "null", "true", "false", "0", "-1", "1.50", "1e-7", "18446744073709551615"))
            .map(Document::same);
    if (depth == 0) {
      return scalars;
    }
    Arbitrary<Document> inner = document(depth - 1);
    return Arbitraries.oneOf(
        scalars,
        inner.list().ofMaxSize(3).map(JsonTextTest::array),
        Arbitraries.maps(texts, inner).ofMaxSize(5).map(JsonTextTest::object));
  }

  private static Document array(List<Document> items) {
    return new Document(
        items.stream().map(Document::vitess).collect(joining(", ", "[", "]")),
        items.stream().map(Document::mysql).collect(joining(", ", "[", "]")));
  }

  private static Document object(Map<String, Document> members) {
    return new Document(
        members.keySet().stream()
            .sorted()
            .map(key -> quoted(key) + ": " + members.get(key).vitess())
            .collect(joining(", ", "{", "}")),
        members.keySet().stream()
            .sorted(KEY_ORDER)
            .map(key -> quoted(key) + ": " + members.get(key).mysql())
            .collect(joining(", ", "{", "}")));
  }

  private static String quoted(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\t", "\\t")
            .replace("\b", "\\b")
            .replace("\u0001", "\\u0001")
            .replace("\u001f", "\\u001f")
        + '"';
  }

  private static String rewritten(String json) {
    return new String(JsonText.asMySqlPrints(json.getBytes(UTF_8)), UTF_8);
  }
}
