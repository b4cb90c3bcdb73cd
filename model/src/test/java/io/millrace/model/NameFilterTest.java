package io.millrace.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NameFilterTest {
  @Test
  void aListMatchesWhatItsExpressionsMatch() {
    Random random = new Random(1);
    List<String> pieces = List.of("a", "B", "k", "_", ".", "\\.", ".*", "(a|b)");
    List<String> letters = List.of("a", "A", "b", "_", ".", "\n", "\u212A", "\uD83D\uDE00");
    int accepted = 0;
    for (int round = 0; round < 300; round++) {
      List<String> entries = Stream.generate(() -> word(pieces, random)).limit(4).toList();
      NameFilter filter = new NameFilter("", entries, List.of());
      for (String name : Stream.generate(() -> word(letters, random)).limit(50).toList()) {
        boolean expected =
            entries.stream().anyMatch(entry -> NameFilter.compile(entry).matcher(name).matches());
        assertThat(filter.accepts(name)).as("%s in %s", name, entries).isEqualTo(expected);
        accepted += expected ? 1 : 0;
      }
    }
    assertThat(accepted).isBetween(1000, 14_000);
  }

  @Test
  @org.junit.jupiter.api.Timeout(10)
  void aLongListOfPlainNamesIsNotSearchedEntryByEntry() {
    List<String> entries =
        IntStream.range(0, 50_000).mapToObj(index -> "commerce.orders.c" + index).toList();
    NameFilter filter = new NameFilter("", entries, List.of()).within("commerce").within("orders");
    assertThat(IntStream.range(0, 60_000).filter(index -> filter.accepts("C" + index)).count())
        .isEqualTo(50_000);
  }

  private static String word(List<String> pieces, Random random) {
    return random
        .ints(1 + random.nextInt(3), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(joining());
  }
}
