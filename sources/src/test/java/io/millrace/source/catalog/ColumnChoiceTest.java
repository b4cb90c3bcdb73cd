package io.millrace.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Lineage;
import io.millrace.source.Fixtures;
import io.millrace.source.TableSelection;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnChoiceTest {
  private static final TableSelection SELECTION =
      Fixtures.selection(List.of(), List.of("secret"), true);

  private static TableDefinition table(String names) {
    return Fixtures.definition(
        "t",
        Arrays.stream(names.split(" ")).map(name -> Fixtures.column(name, "int", false)).toList(),
        List.of("id"),
        false);
  }

  @ParameterizedTest
  @CsvSource({
    "id a secret b new, id a b new, 0",
    "id secret z, id z, 0",
    "id a plain b, id a b, 1",
    "id secret a b new, id b, 2",
    "b id a secret, id a, 1"
  })
  void aSkippedBacklogMayHideARenameOfALeftOutColumn(String live, String selected, int warnings) {
    Lineage known = Fixtures.table(table("id a secret b"), SELECTION).lineage();
    Lineage next =
        ColumnChoice.apply(ColumnChoice.across(known, table(live)), SELECTION, List.of("id"));
    assertThat(String.join(" ", next.selected())).isEqualTo(selected);
    assertThat(ColumnChoice.warnings("t", next, SELECTION)).hasSize(warnings);
  }
}
