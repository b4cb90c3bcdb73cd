package io.millrace.job.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PastedNamesTest {
  @Provide
  Arbitrary<List<String>> names() {
    Arbitrary<String> awkward =
        Arbitraries.of(
                "a",
                "no",
                "1",
                " ",
                ":",
                "-",
                "#",
                ",",
                "'",
                "\"",
                "\\",
                "$",
                "{",
                "}",
                "${env:A}",
                "\n",
                "\t",
                "\0",
                "\u007F",
                "\u0085",
                "\u00A0",
                "\u2028",
                "\uFEFF",
                "\uFFFF",
                "é",
                "😀")
            .list()
            .ofMaxSize(5)
            .map(parts -> String.join("", parts));
    return Arbitraries.oneOf(awkward, Arbitraries.strings().ofMaxLength(5))
        .list()
        .ofMinSize(1)
        .ofMaxSize(8);
  }

  @Property(seed = "1", tries = 300)
  void namesThatTheJobPrintsReadBackUnchanged(@ForAll("names") List<String> names)
      throws IOException {
    Path file = Files.createTempFile("names", ".yaml");
    try {
      Files.writeString(file, Names.yaml(names));
      assertThat(
              YamlFile.read(file, Placeholders.strict(Map.of())).list().stream()
                  .map(Value::exactText)
                  .toList())
          .isEqualTo(names);
    } finally {
      Files.delete(file);
    }
  }
}
