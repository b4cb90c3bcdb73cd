package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.config.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual's links, commands and examples true. */
class PagesTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern OPTION = Pattern.compile("(?<![\\w-])(--[a-z][a-z-]+)");

  @TempDir Path dir;

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
          Stream.of(ROOT.resolve("README.md")),
          docs.filter(page -> page.toString().endsWith(".md")))
          .toList()
          .stream();
    }
  }

  private static List<String> all(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> found.group(1)).toList();
  }

  private static String help(String... command) throws Exception {
    return Command.inThisJvm(
            Stream.concat(Stream.of(command), Stream.of("--help")).toArray(String[]::new))
        .expect(0);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) throws IOException {
    for (String link : all(Pattern.compile("]\\((?!https:)([^)]+)\\)"), Files.readString(page))) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).exists();
      if (parts.length == 2) {
        assertThat(all(Pattern.compile("(?m)^#+ (.*)"), Files.readString(target)))
            .as(link)
            .map(
                heading ->
                    heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
            .contains(parts[1]);
      }
    }
  }

  @Test
  void everyOptionIsDocumentedAndEveryDocumentedOneExists() throws Exception {
    StringBuilder manual = new StringBuilder();
    for (Path page : pages().toList()) {
      manual.append(Files.readString(page).replace("\\\n", ""));
    }
    List<String> commands = all(Pattern.compile("(?m)^  ([a-z]+)[ ,]"), help());
    assertThat(commands).contains("run", "check");
    for (String command : commands) {
      List<String> real = all(OPTION, help(command));
      List<String> uses =
          all(Pattern.compile("millrace " + command + "\\b([^`\n]*)"), manual.toString());
      assertThat(uses).as(command).isNotEmpty();
      assertThat(all(OPTION, String.join(" ", uses))).as(command).allMatch(real::contains);
      assertThat(all(OPTION, manual + " --help --version")).as(command).containsAll(real);
    }
  }

  @ParameterizedTest
  @CsvSource({"check.md,top", "transforms.md,top", "pipeline-file.md,source", "types.md,table"})
  void examplesOfThePipelineFileAreValid(String page, String place) throws IOException {
    List<String> examples =
        all(
            Pattern.compile("(?s)```yaml\n(.*?)```"),
            Files.readString(ROOT.resolve("docs").resolve(page)));
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      String file =
          "sink: {url: 'http://127.0.0.1:1'}\nsource:\n  endpoint: 127.0.0.1:1\n  keyspace: commerce\n"
              + switch (place) {
                case "source" -> example.indent(2);
                case "table" -> "tables:\n  - name: t\n" + example.indent(4);
                default -> example;
              };
      assertThat(Pipeline.read(Files.writeString(dir.resolve("p.yaml"), file), Map.of()).name())
          .isEqualTo("commerce");
    }
  }
}
