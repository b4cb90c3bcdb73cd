package io.millrace.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest {
  @Test
  void ignoresLetterCaseUnlessThatIsAmbiguous() {
    List<String> names = List.of("Orders", "orders", "items");
    assertThat(Names.match("orders", names)).contains("orders");
    assertThat(Names.match("ITEMS", names)).contains("items");
    assertThat(Names.match("ORDERS", names)).isEmpty();
    assertThat(Names.match("item", names)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"ordrs,orders", "ITEM,items", "address,customer_address_history"})
  void suggestsTheNearestName(String typed, String nearest) {
    assertThat(Names.suggestion(typed, List.of("items", "orders", "customer_address_history")))
        .isEqualTo(" Did you mean '" + nearest + "'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zebra", "x", "shipments", "commerce.orders.zebra"})
  void suggestsNothingThatIsFarOff(String typed) {
    assertThat(Names.suggestion(typed, List.of("id", "items", "commerce.orders.id"))).isEmpty();
  }

  @Test
  void suggestsNothingWithoutNames() {
    assertThat(Names.suggestion("orders", List.of())).isEmpty();
  }

  @Test
  void quotesOnlyWhatYamlCouldMisread() {
    assertThat(Names.yaml(List.of("país_1", "No", "007", "a: b", "", "${x}", "a\u00A0b")))
        .isEqualTo("[país_1, \"No\", \"007\", \"a: b\", \"\", \"$${x}\", \"a\\u00A0b\"]");
  }
}
