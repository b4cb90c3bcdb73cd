package io.millrace.sink.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class SqlTest {
  @Test
  void escapesOnlyItsOwnMarkAndBackslashes() {
    assertThat(Sql.table("a.b", "c`'\\")).isEqualTo("`a.b`.`c\\`'\\\\`");
    assertThat(Sql.text("it's `\\")).isEqualTo("'it\\'s `\\\\'");
    assertThat(Sql.names(List.of("a", "b, c"))).isEqualTo("`a`, `b, c`");
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.strings().withChars("'`\"\\n\n;é").ofMaxLength(8);
  }

  @Property(seed = "1", tries = 500)
  void anyTextIsOneTokenThatReadsBack(@ForAll("awkward") String text) {
    assertThat(Sql.text(text)).matches("'([^'\\\\]|\\\\['\\\\])*'");
    assertThat(Sql.name(text)).matches("`([^`\\\\]|\\\\[`\\\\])*`");
    assertThat(Sql.text(text).replaceAll("\\\\(.)", "$1")).isEqualTo("'" + text + "'");
    assertThat(Sql.name(text).replaceAll("\\\\(.)", "$1")).isEqualTo("`" + text + "`");
  }
}
