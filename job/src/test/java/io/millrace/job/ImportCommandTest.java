package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.config.Pipeline;
import io.millrace.model.GtidSet;
import io.millrace.model.Json;
import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.source.Start;
import io.millrace.source.TabletType;
import io.millrace.source.VitessAccess;
import io.millrace.transform.Option;
import io.millrace.transform.StepSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ImportCommandTest extends Offline {
  private static final String GTID = "MySQL56/3e11fa47-71ca-11e1-9e33-c80aa9429562:1-";
  private static final String FLAT =
      "\"database.hostname\": \"vtgate\", \"database.port\": 15999, \"vitess.keyspace\": \"ks\", \"topic.prefix\": \"p\", \"tombstones.on.delete\": false,"
          + " \"transforms\": \"u\", \"transforms.u.type\": \"io.debezium.transforms.ExtractNewRecordState\"";
  private static final String CLASS = "io.debezium.connector.vitess.VitessConnector";

  private Pipeline pipeline(String... more) throws IOException {
    Result result = imported(more);
    assertThat(result.exit()).as(result.err()).isZero();
    return Pipeline.read(Path.of(write("p.yaml", result.out())), environment);
  }

  static Stream<String> forms() {
    String config = "{\"connector.class\": \"" + CLASS + "\", " + FLAT + "}";
    String lines = FLAT.replace("\"", "").replace(", ", "\n");
    return Stream.of(
        config,
        "{\"config\": " + config + "}",
        "{\"name\": \"ks\", \"config\": "
            + config
            + ", \"tasks\": [{\"connector\": \"ks\", \"task\": 0}], \"type\": \"source\"}",
        "{\"ks\": {\"info\": {\"config\": " + config + "}}}",
        "# exported\nconnector.class = "
            + CLASS
            + "\n"
            + lines.replace(": ", "=").replace("io.debezium.", "io.\\\n   debezium."),
        ("connector.class: " + CLASS + "\n" + lines)
                .replaceAll("(?m)^(?!transforms)", "source.")
                .replaceAll("(?m)^", "debezium.")
                .replace(": ", "=")
            + "\ndebezium.sink.type=kafka",
        "kind: Secret\n---\nkind: KafkaConnector\nmetadata:\n  name: ks\nspec:\n  class: "
            + CLASS
            + "\n  tasksMax: 1\n  config:\n"
            + lines.indent(4));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void everyFormGivesTheSamePipeline(String form) throws Exception {
    source = form;
    Pipeline pipeline = pipeline();

    assertThat(pipeline.source().settings().endpoint()).isEqualTo("vtgate:15999");
    assertThat(pipeline.source().settings().tabletType()).isEqualTo(TabletType.PRIMARY);
    assertThat(pipeline.sink().settings().url()).isEqualTo("http://ch:8443");
    assertThat(pipeline.connect().source().bool("tombstones.on.delete", true)).isFalse();
    assertThat(pipeline.connect().steps())
        .extracting(StepSettings::simpleType)
        .containsExactly("ExtractNewRecordState", "JsonConverter");
  }

  @Test
  void secretsStayPlaceholders() throws Exception {
    source +=
        "sasl.jaas.config=hunter2\ntransforms=x\ntransforms.x.type=com.acme.Encrypt\ntransforms.x.key=hunter2\ncolumn.mask.hash.SHA-256.with.salt.hunter2=ks.t.x";
    sink = CLICKHOUSE + "password=hunter2";
    assertThat(imported())
        .asString()
        .contains("password: ${env:CLICKHOUSE_PASSWORD}")
        .doesNotContain("hunter2");

    source = VITESS;
    write("secrets/all", "user = me\npw = a b");
    write("secrets/pw", "c d\n");
    environment = Map.of("NS_CH_PW", "e", "PW", "f");
    for (Map.Entry<String, String> secret :
        Map.of(
                "${file:" + dir + "/secrets/all:pw}",
                "a b",
                "${dir:" + dir + "/secrets:pw}",
                "c d",
                "${secrets:ns/ch:pw}",
                "e",
                "${PW}",
                "f")
            .entrySet()) {
      sink = CLICKHOUSE + "password=" + secret.getKey();
      assertThat(pipeline().sink().settings().password().reveal()).isEqualTo(secret.getValue());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "https://me:hunter2@ch:9/, https://ch:9",
    "me:hun/t@er2@ch, http://ch:8443",
    "https://ch/?password=hunter2, https://ch:8443",
    "ch/?password=hun@ter2, http://elsewhere:1",
    "[::1], http://[::1]:8443"
  })
  void aHostnameGivesOnlyItsAddress(String hostname, String url) throws Exception {
    sink += "hostname=" + hostname;
    environment =
        Map.of(
            "CLICKHOUSE_USER",
            "u",
            "CLICKHOUSE_PASSWORD",
            "p",
            "CLICKHOUSE_URL",
            "http://elsewhere:1");
    assertThat(imported()).asString().doesNotContain("hun", "er2");
    assertThat(pipeline().sink().settings().url()).isEqualTo(url);
    assertThat(pipeline().sink().settings().password().reveal())
        .isEqualTo(hostname.contains("me:") ? "p" : "");
  }

  @Test
  void aPlaceholderDoesNotTurnTlsOff() throws Exception {
    sink += "ssl=${env:SSL}";
    assertThat(imported().err()).contains("CLICKHOUSE_SCHEME");
    environment = Map.of("CLICKHOUSE_SCHEME", "https");
    assertThat(pipeline().sink().settings().url()).isEqualTo("https://ch:8443");
  }

  @Test
  void theWayToVtgateIsCarriedOver() throws Exception {
    source += "database.user=hunter1\ndatabase.password=${PW:hunter2}\nvitess.cells=a, b\n";
    environment = Map.of("VITESS_USER", "u", "PW", "p");
    assertThat(imported())
        .asString()
        .doesNotContainIgnoringCase("hunter")
        .doesNotContain("Unsupported");
    assertThat(pipeline().source().settings().access())
        .isEqualTo(
            new VitessAccess(
                null, VitessAccess.Auth.STATIC, "u", new Secret("p"), List.of("a", "b"), null));
    source += "connector.class=com.planetscale.debezium.PlanetscaleConnector";
    assertThat(pipeline().source().settings().access())
        .extracting(VitessAccess::tls, VitessAccess::auth)
        .containsExactly(Tls.SYSTEM, VitessAccess.Auth.BASIC);
  }

  @Test
  void certificatesTheClusterAndDeadLettersAreCarriedOver() throws Exception {
    sink +=
        "ssl=true\nclusterName=main\nerrors.tolerance=all\nerrors.deadletterqueue.topic.name=dlq\n"
            + "jdbcConnectionProperties=?ssl=true&sslrootcert=/tls/ca.pem&sslcert=/tls/me.pem&sslkey=/tls/me.key";
    assertThat(imported().out())
        .contains(
            "  tls:\n    ca: '/tls/ca.pem'\n    cert: '/tls/me.pem'\n    key: '/tls/me.key'\n",
            "  cluster: main\n",
            "  on-invalid-row: dead-letter\n")
        .doesNotContain("Unsupported");
    sink += "&password=hunter2\nerrors.tolerance=none";
    assertThat(imported().out())
        .contains("ca: '/tls/ca.pem'", "Unsupported: jdbcConnectionProperties")
        .doesNotContain("hunter2", "on-invalid-row", "Unsupported: errors");
  }

  @Test
  void aHashedColumnKeepsTheFileFromRunningUntilItIsDealtWith() throws Exception {
    source += "column.mask.hash.SHA-256.with.salt.hun,ter2=ks.t.x";
    Result result = imported();
    assertThat(result).asString().doesNotContain("hun", "ter2");
    assertThat(result.err()).contains("cannot hash", "column.exclude.list");
    assertThat(execute("check", write("p.yaml", result.out())).err())
        .contains("column.mask.hash.SHA-256.with.salt.SALT")
        .doesNotContain("Did you mean");
  }

  @Test
  void everyOptionIsAccountedForOnce() throws Exception {
    source +=
        UNWRAP
            + "tasks.max=2\nvitess.shard=-80\nmystery=1\ntransforms.old.type=Filter\nskip.messages.without.change=false";
    sink += "exactlyOnce=true\nkey.converter=x";
    Result result = imported();

    String accounts =
        result.out().substring(result.out().indexOf("# The source")).replace("\n#  ", "");
    for (String side : List.of(source, sink)) {
      String part = accounts.split("# The sink")[side.equals(source) ? 0 : 1];
      side.lines()
          .map(line -> line.split("=")[0])
          .forEach(
              key ->
                  assertThat(
                          Pattern.compile(" " + Pattern.quote(key) + "[,\\s]")
                              .matcher(part)
                              .results())
                      .as(key)
                      .hasSize(1));
    }
    assertThat(
            result
                .err()
                .lines()
                .filter(line -> line.startsWith("Unsupported"))
                .map(line -> line.split(" ")[1]))
        .containsExactly("vitess.shard", "mystery", "exactlyOnce");
  }

  @Test
  void optionsSurviveWhateverTheyHold() throws Exception {
    source +=
        "transforms=a\ntransforms.a.type=Filter\ntransforms.a.predicate=p\ntransforms.a.negate=true\npredicates=p\npredicates.p.type=HasHeaderKey\npredicates.p.name=it's: #1";
    sink +=
        "transforms=a,b\ntransforms.a.type=TimestampRouter\ntransforms.a.topic.format=${topic}_${timestamp}\n"
            + "transforms.b.type=RegexRouter\ntransforms.b.regex=(?<n>\\\\w+)\\\\.ü\ntransforms.b.replacement=${n}$1";
    List<StepSettings> steps = pipeline().connect().steps();

    assertThat(steps)
        .extracting(StepSettings::name)
        .containsExactly("a", "converter", "sink-a", "b");
    assertThat(steps.get(0).negate()).isTrue();
    assertThat(steps.get(0).predicate().options().text("name", "")).isEqualTo("it's: #1");
    assertThat(steps.get(2).options().text("topic.format", "")).isEqualTo("${topic}_${timestamp}");
    assertThat(steps.get(3).options().all())
        .extracting(Option::value)
        .containsExactly("(?<n>\\w+)\\.ü", "${n}$1");
  }

  private static String offset(String shard, int last, String more) {
    return "{\"transaction_id\": null, \"vgtid\": "
        + Json.write(
            "[{\"keyspace\":\"ks\",\"shard\":\""
                + shard
                + "\",\"gtid\":\""
                + GTID
                + last
                + "\""
                + more
                + "}]")
        + "}";
  }

  private static String dump(String server, String task, String offset) {
    return "[\"shop\",{\"server\":\""
        + server
        + "\""
        + (task.isEmpty() ? "" : ",\"task_key\":\"" + task + "\"")
        + "}]\t"
        + offset
        + "\n";
  }

  @Test
  void aPositionThatIsNotUsedIsNotCalledCarriedOver() throws Exception {
    source += "vitess.gtid=" + GTID + 7;
    assertThat(imported().out()).contains("Unsupported: vitess.gtid");
  }

  @Test
  void offsetsBecomeTheStart() throws Exception {
    Start one = new Start.At(Map.of("0", GtidSet.parse(GTID + 7)));
    for (String text :
        List.of(
            offset("0", 7, ""),
            "{\"offsets\": [{\"offset\": "
                + offset("0", 7, ",\"table_p_ks\":[]")
                + ", \"partition\": {\"server\": \"p\"}}]}",
            dump("p", "", offset("0", 5, ""))
                + dump("other", "", offset("0", 9, ""))
                + dump("p", "", offset("0", 7, "")))) {
      assertThat(pipeline("--offsets", write("o", text)).source().settings().start())
          .isEqualTo(one);
    }

    source += "vitess.offset.storage.per.task=true\nvitess.offset.storage.task.key.gen=1";
    String older =
        dump("p", "", offset("-80", 1, ""))
            + dump("p", "task0_1_0", offset("-80", 2, ""))
            + dump("p", "task0_2_1", offset("-80", 3, ""));
    assertThat(
            pipeline("--offsets", write("o", older + dump("p", "task1_2_1", offset("80-", 4, ""))))
                .source()
                .settings()
                .start())
        .isEqualTo(
            new Start.At(Map.of("-80", GtidSet.parse(GTID + 3), "80-", GtidSet.parse(GTID + 4))));
    assertThat(imported("--offsets", write("o", older)).err())
        .contains("1 of the connector's 2 tasks");
    assertThat(
            imported(
                    "--offsets",
                    write("o", offset("0", 1, ",\"table_p_ks\":[{\"table_name\":\"t\"}]")))
                .err())
        .contains("middle of a copy");
    assertThat(imported("--offsets", write("o", dump("other", "", offset("0", 1, "")))).err())
        .contains("[other]", "'p'");
  }
}
