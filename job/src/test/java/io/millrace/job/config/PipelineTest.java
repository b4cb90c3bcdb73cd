package io.millrace.job.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.millrace.model.GtidSet;
import io.millrace.model.Mode;
import io.millrace.sink.ColumnSettings;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.SinkSettings;
import io.millrace.sink.TargetSettings;
import io.millrace.source.SourceSettings;
import io.millrace.source.Start;
import io.millrace.source.TableSelection;
import io.millrace.source.TabletType;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTest {
  private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
  private static final String SECRET = "hunter2";

  /** It ends inside sink, at line 5. */
  private static final String MINIMAL =
      """
      source:
        endpoint: gate:15991
        keyspace: commerce
      sink:
        url: http://house:8123
      """;

  private static final String FULL =
      """
      version: 1
      name: shop
      source:
        endpoint: gate:15991
        keyspace: commerce
        tablet-type: primary
        start: current
      tables:
        - name: orders
          target: sales
          exclude-columns: [card, no]
          key: id
          order-by: [país, toDate(at)]
          partition-by: toYYYYMM(at)
          ttl: at + INTERVAL 1 DAY
          commit-time-column: true
          final-view: yes
          column-settings:
            at: {on-invalid-date: null, type: DateTime64}
            mood: {labels: ["😀", " a"]}
        - name: clicks
          mode: log
          columns: [id, 007]
          commit-time-column: seen
          final-view: false
        - plain
        - "*"
      exclude-tables: ["tmp_.*"]
      sink:
        url: https://house/
        database: analytics
        username: writer
        password: ${env:PASSWORD}
        on-invalid-date: clamp
        flush-interval: 250ms
      job:
        checkpoint-interval: 2m
        retry-timeout: 1h
        parallelism: 3
      """;

  @TempDir Path dir;

  @Test
  void readsEveryKey() throws IOException {
    assertIsFull(read(FULL));
  }

  @Test
  void hasDefaults() throws IOException {
    Pipeline pipeline = read(MINIMAL);
    SourceSettings source = pipeline.source().settings();
    SinkSettings sink = pipeline.sink().settings();

    assertThat(pipeline.name()).isEqualTo("commerce");
    assertThat(pipeline.listsTables()).isFalse();
    assertThat(pipeline.parallelism()).isEqualTo(1);
    assertThat(pipeline.checkpointInterval()).hasSeconds(5);
    assertThat(source.tabletType()).isEqualTo(TabletType.REPLICA);
    assertThat(source.start()).isEqualTo(new Start.Copy());
    assertThat(source.otherTables()).isTrue();
    assertThat(sink.database()).isEqualTo("commerce");
    assertThat(sink.username()).isEqualTo("default");
    assertThat(sink.password().reveal()).isEmpty();
    assertThat(sink.invalidDates()).isEqualTo(InvalidDates.FAIL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{-80: 'GTID'}",
        "[{shard: -80, gtid: 'MySQL56/GTID'}]",
        "'[{\"keyspace\":\"commerce\",\"shard\":\"-80\",\"gtid\":\"GTID\",\"table_p_ks\":[]}]'"
      })
  void readsEachFormOfAPosition(String start) throws IOException {
    Pipeline pipeline =
        read(
            MINIMAL.replace(
                "sink:", "  start: " + start.replace("GTID", SERVER + ":1-5") + "\nsink:"));
    assertThat(pipeline.source().settings().start())
        .isEqualTo(new Start.At(Map.of("-80", GtidSet.parse(SERVER + ":1-5"))));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false", "UTF-16BE,false"})
  void readsWhatWindowsSaves(Charset charset, boolean marked) throws IOException {
    assertIsFull(read(((marked ? "\uFEFF" : "") + FULL.replace("\n", "\r\n")).getBytes(charset)));
  }

  static Stream<String> untidyFiles() {
    return Stream.of(
        FULL.replace("\n", "\r"),
        FULL.replace("\n", " \t\n\t\n"),
        FULL.replace(": ", " :   "),
        FULL.replace("  ", "\u00A0\u00A0").replace(": ", ":\u00A0").replace("- ", "-\u00A0"),
        FULL.replace("\n", "\u00A0\n"),
        FULL.replace(", ", ",\u00A0"),
        FULL.indent(4),
        "# A title\n---\n" + FULL.strip(),
        FULL.replace("sink:", "SINK:")
            .replace("tablet-type: primary", "Tablet_Type: PRIMARY")
            .replace("on-invalid-date: clamp", "ON-INVALID-DATE: Clamp")
            .replace("250ms", "250 MS")
            .replace("${env:", "${ENV:"),
        FULL.replace("commerce", "' commerce '"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("untidyFiles")
  void readsAnUntidyFileLikeACleanOne(String text) throws IOException {
    assertIsFull(read(text));
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("  databse: x", "6: unknown key 'databse' in sink. Did you mean 'database'?"),
        arguments("database: x", "6: unknown key 'database' in the top level. It belongs in sink"),
        arguments("  URL: x", "6: 'URL' is given twice"),
        arguments(
            "  flush-interval: 1s\n  flush_interval: 2s", "7: 'flush-interval' is given twice"),
        arguments("  flush-interval: 5", "6: 'flush-interval' must be a time such as"),
        arguments("  flush-interval: 0s", "6: 'flush-interval' must be from 10ms"),
        arguments(
            "  on-invalid-date: clmp",
            "6: 'on-invalid-date' must be one of fail, null, clamp, not 'clmp'. Did you mean 'clamp'?"),
        arguments("  password: ${env:UNSET}", "6: 'password' needs the environment variable UNSET"),
        arguments("  database: [a]", "6: 'database' must be a single value"),
        arguments("\tdatabase: x", "6: this is not valid YAML: it has a tab"),
        arguments("```", "6: this is not valid YAML: a line or value starts with @, ` or %"),
        arguments("version: 2", "6: 'version' must be from 1 to 1"),
        arguments("job: {parallelism: 0}", "6: 'parallelism' must be from 1 to 128"),
        arguments("tables: []", "6: 'tables' is empty"),
        arguments("tables:\n- a\n- a", "8: table 'a' is listed twice"),
        arguments("tables:\n- mode: log", "7: 'name' is missing from a table"),
        arguments("tables:\n- name: a\n  columns:", "8: 'columns' is empty"),
        arguments("tables: [a]\nexclude-tables: [a]", "6: table 'a' is also under exclude-tables"),
        arguments("exclude-tables: [tmp_*]", "6: exclude-tables takes regular expressions"),
        arguments("exclude-tables: ['(']", "6: 'exclude-tables': Unclosed group"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void anErrorGivesTheLineAndTheCause(String lines, String message) {
    assertThat(errorOf(MINIMAL + lines)).startsWith(dir.resolve("p.yaml") + ":" + message);
    assertThat(errorOf((MINIMAL + lines).replace("\n", "\r\n"))).contains("p.yaml:" + message);
  }

  @Test
  void refusesAFileThatCannotBeRead() {
    assertThat(errorOf("# nothing\n")).contains("the file is empty");
    assertThat(errorOf(MINIMAL.replace(":15991", ""))).contains(":2: ", "gRPC port");
    assertThatThrownBy(() -> read((MINIMAL + "name: país").getBytes(ISO_8859_1)))
        .hasMessageContaining(":6: this line is not UTF-8");
    assertThatThrownBy(() -> Pipeline.read(dir.resolve("absent"), Map.of()))
        .isInstanceOf(InvalidPipeline.class)
        .hasMessageContaining("no such file");
  }

  @Test
  void readsUpToOneMebibyte() throws IOException {
    String largest = (MINIMAL + ("#".repeat(99) + "\n").repeat(11_000)).substring(0, 1 << 20);
    assertThat(read(largest).name()).isEqualTo("commerce");
    assertThat(errorOf(largest + "#")).contains("at most 1 MiB");
  }

  @Test
  void readsAnEmojiWhereverItFallsInTheParsersBuffer() throws IOException {
    for (String pad : List.of("", "x")) {
      String name = pad + "😀".repeat(1100);
      assertThat(read(MINIMAL + "name: " + name).name()).isEqualTo(name);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "007|007",
        "null|null",
        "' a '|~ a ~",
        "'!a'|!a",
        "!!str 1|1",
        "&p a|a",
        "$${a}|${a}",
        "a${env:PASSWORD}$1|ahunter2$1",
        "'a-\u00A0b'|a-\u00A0b",
        "'a:\u00A0b'|a:\u00A0b"
      })
  void keepsAPasswordAsTyped(String typed, String password) throws IOException {
    assertThat(read(MINIMAL + "  password: " + typed).sink().settings().password().reveal())
        .isEqualTo(password);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: *hunter2",
        "password: &hunter2",
        "password: !hunter2",
        "password: !hunter2 x",
        "password: !!hunter2",
        "password: !hunter2!x",
        "password: @hunter2",
        "password: %hunter2",
        "password: |hunter2",
        "password: \"hunter2",
        "password: \"\\Uhunter2xx\"",
        "password: \"hunter2\\UFFFFFFFF\"",
        "password: [hunter2]",
        "password: {hunter2",
        "password: hunter2: x",
        "password: ${hunter2}",
        "password:hunter2",
        "password hunter2",
        "password=hunter2: x",
        "password hunter2: x",
        "password: hunter2\1",
        "pasword: hunter2",
        "password: hunter2\n  password: hunter2",
        "on-invalid-date: ${env:PASSWORD}",
        "flush-interval: ${env:PASSWORD}"
      })
  void aMistypedSecretIsRefusedButNotShown(String line) {
    assertThat(errorOf(MINIMAL + "  " + line + "\n")).doesNotContain(SECRET);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://u:hunter2@house",
        "http://house?password=hunter2",
        "tcp://u:hunter2@house",
        "http://u:hunter2 @house",
        "http://u:hunter2/x@house",
        "http://u:hunter2#x@house"
      })
  void aSecretInTheUrlIsRefusedButNotShown(String url) {
    assertThat(errorOf(MINIMAL.replace("http://house:8123", url)))
        .contains(":5: ")
        .doesNotContain(SECRET);
  }

  @Test
  void settingsPrintWithoutThePassword() throws IOException {
    Pipeline pipeline = read(FULL);
    assertThat(pipeline + " " + pipeline.source().settings() + pipeline.sink().settings())
        .contains("writer")
        .doesNotContain(SECRET);
  }

  private static void assertIsFull(Pipeline pipeline) {
    assertThat(pipeline.name()).isEqualTo("shop");
    assertThat(pipeline.listsTables()).isTrue();
    assertThat(pipeline.checkpointInterval()).hasMinutes(2);
    assertThat(pipeline.parallelism()).isEqualTo(3);

    SourceSettings source = pipeline.source().settings();
    assertThat(source.endpoint()).isEqualTo("gate:15991");
    assertThat(source.keyspace()).isEqualTo("commerce");
    assertThat(source.tabletType()).isEqualTo(TabletType.PRIMARY);
    assertThat(source.start()).isEqualTo(new Start.Current());
    assertThat(source.otherTables()).isTrue();
    assertThat(source.excludedTables()).extracting(Pattern::pattern).containsExactly("tmp_.*");
    assertThat(source.retryTimeout()).hasHours(1);
    assertThat(source.tables())
        .extracting(TableSelection::name)
        .containsExactly("orders", "clicks", "plain");
    TableSelection orders = source.tables().get(0);
    assertThat(orders.excludedColumns()).containsExactly("card", "no");
    assertThat(orders.key()).containsExactly("id");
    assertThat(orders.labels()).isEqualTo(Map.of("mood", List.of("😀", " a")));
    assertThat(source.tables().get(1).columns()).containsExactly("id", "007");
    assertThat(source.tables().get(1).mode()).isEqualTo(Mode.LOG);

    SinkSettings sink = pipeline.sink().settings();
    assertThat(sink.url()).isEqualTo("https://house:443");
    assertThat(sink.database()).isEqualTo("analytics");
    assertThat(sink.username()).isEqualTo("writer");
    assertThat(sink.password().reveal()).isEqualTo(SECRET);
    assertThat(sink.invalidDates()).isEqualTo(InvalidDates.CLAMP);
    assertThat(sink.flushInterval()).hasMillis(250);
    assertThat(sink.retryTimeout()).hasHours(1);
    TargetSettings sales = sink.forTable("orders");
    assertThat(sales.target()).isEqualTo("sales");
    assertThat(sales.orderBy()).containsExactly("país", "toDate(at)");
    assertThat(sales.partitionBy()).isEqualTo("toYYYYMM(at)");
    assertThat(sales.ttl()).isEqualTo("at + INTERVAL 1 DAY");
    assertThat(sales.commitTimeColumn()).isEqualTo("_commit_time");
    assertThat(sales.finalView()).isEqualTo("sales_final");
    assertThat(sales.columns())
        .containsEntry("at", new ColumnSettings(InvalidDates.NULL, ColumnSettings.Type.DATETIME64));
    TargetSettings clicks = sink.forTable("clicks");
    assertThat(clicks.mode()).isEqualTo(Mode.LOG);
    assertThat(clicks.commitTimeColumn()).isEqualTo("seen");
    assertThat(clicks.finalView()).isNull();
  }

  private String errorOf(String text) {
    InvalidPipeline error = catchThrowableOfType(InvalidPipeline.class, () -> read(text));
    assertThat(error).as("the refusal").isNotNull().hasNoCause();
    return error.getMessage();
  }

  private Pipeline read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  private Pipeline read(byte[] bytes) throws IOException {
    return Pipeline.read(Files.write(dir.resolve("p.yaml"), bytes), Map.of("PASSWORD", SECRET));
  }
}
