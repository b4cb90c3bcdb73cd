package io.millrace.sink.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
  @Test
  void splitsAtOuterCommasAndFindsTheColumns() {
    assertThat(
            Expression.parseList(
                " (toYYYYMM (at), if(a, 'x,b)', [c, 1e3]), `we``ird\\`` + \"q\") "))
        .containsExactly(
            new Expression("toYYYYMM (at)", List.of("at")),
            new Expression("if(a, 'x,b)', [c, 1e3])", List.of("a", "c")),
            new Expression("`we``ird\\`` + \"q\"", List.of("we`ird`", "q")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a) + (b)", "a = '; -- /* select'", "a = 'it''s \\''", "selected - -1"})
  void keepsAnExpressionAsTyped(String text) {
    assertThat(Expression.parseList(text)).extracting(Expression::sql).containsExactly(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "()",
        "a,",
        "a,,b",
        "a) ENGINE = Log (",
        "(a",
        "(a]",
        "a; DROP TABLE t",
        "a -- b",
        "a /* b */",
        "a // b",
        "a # b",
        "'a",
        "'a\\'",
        "`a",
        "\"a",
        "$$a$$",
        "{a:String}",
        "‘a’",
        "(SeLeCt 1)",
        "a IN (select(1))",
        "a\0"
      })
  void refusesWhatCouldReachBeyondIt(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Expression.parseList(text));
  }

  @Test
  void boundsItsLength() {
    assertThat(Expression.parseList("'" + "\\a".repeat(2047) + "'")).hasSize(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Expression.parseList("a".repeat(4097)))
        .withMessageContaining("4096");
  }

  @Provide
  Arbitrary<String> fragments() {
    return Arbitraries.of(
            "a", "a", " ", "(", ")", "()", "[", "]", "'", "''", "`", "\"", "\\", ",", "-", "/", "*",
            ";", "#")
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 5000)
  void whatIsAcceptedStaysInsideItsBrackets(@ForAll("fragments") String text) {
    List<Expression> items;
    try {
      items = Expression.parseList(text);
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertThat(items).isNotEmpty().allMatch(item -> isClosed(item.sql()));
  }

  /** A second lexer, which goes character by character. */
  private static boolean isClosed(String sql) {
    char quote = 0;
    int depth = 0;
    for (int at = 0; at < sql.length() && depth >= 0; at++) {
      char next = sql.charAt(at);
      if (quote != 0) {
        at += next == '\\' ? 1 : 0;
        quote = next == quote ? '\0' : quote;
      } else if ("'`\"".indexOf(next) >= 0) {
        quote = next;
      } else if (sql.substring(at).matches("(;|#|--|//|/\\*).*")) {
        return false;
      } else {
        depth += next == '(' || next == '[' ? 1 : next == ')' || next == ']' ? -1 : 0;
      }
    }
    return quote == 0 && depth == 0;
  }
}
