package io.millrace.job.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsYamlTest {
  @Test
  void gathersOneEntryPerTable() {
    List<Finding> findings =
        List.of(
            finding("orders").with("exclude-columns", "[a]"),
            finding("no").with("mode", "log"),
            finding("silent"),
            finding("orders").with("exclude-columns", "[b, c]"),
            finding("no").with("mode", "log"),
            finding("orders")
                .with(
                    List.of(
                        new Finding.Setting("sent at", "type", "DateTime64"),
                        new Finding.Setting("sent at", "on-invalid-date", "null"))));

    assertThat(SettingsYaml.tables(findings))
        .containsExactly(
            "  - name: \"no\"",
            "    mode: log",
            "  - name: orders",
            "    exclude-columns: [a, b, c]",
            "    column-settings:",
            "      \"sent at\": {type: DateTime64, on-invalid-date: null}");
  }

  @Test
  void aColumnsKeyIsWrittenOnceAsTheReaderDemands() {
    Finding finding =
        finding("t").with(List.of(new Finding.Setting("at", "on-invalid-date", "null")));
    assertThat(SettingsYaml.settingsOf("t", List.of(finding, finding)))
        .containsExactly("column-settings:", "  at: {on-invalid-date: null}");
  }

  private static Finding finding(String table) {
    return Finding.error("rule", table, "Cause.", "fix.");
  }
}
