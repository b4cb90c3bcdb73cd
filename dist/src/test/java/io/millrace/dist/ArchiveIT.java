package io.millrace.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The archive, unpacked elsewhere. */
class ArchiveIT extends OnServers {

  private static Path home;

  private record Result(int exitCode, String output) {}

  @BeforeAll
  static void unpack(@TempDir Path elsewhere) throws Exception {
    String name = "millrace-" + System.getProperty("millrace.version");
    Path folder = Files.createDirectory(elsewhere.resolve("a b"));
    Result tar =
        shell(
            folder,
            "tar xzf \"$ARCHIVE\"",
            Map.of("ARCHIVE", Path.of("target", name + ".tar.gz").toAbsolutePath().toString()));
    assertThat(tar).isEqualTo(new Result(0, ""));
    home = folder.resolve(name);
  }

  @Test
  void runsTheJobWithOnlyJava() throws Exception {
    onlyTable("t", "id int primary key");
    sql("insert into t (id) values (1), (4)");
    Files.writeString(
        dir.resolve("p.yaml"),
        """
        source: {endpoint: "%s", keyspace: %s, tablet-type: primary}
        sink: {url: "%s", database: %s, username: %s, password: "${env:PASSWORD}"}
        job: {checkpoint-interval: 300ms}
        """
            .formatted(vitess.grpc(), KEYSPACE, clickHouse.url(), database, clickHouse.username()));
    Result run =
        shell(
            dir,
            """
            mkdir bin && ln -s "$(command -v bash)" "$(command -v dirname)" "$JAVA" bin && trap 'rm -r bin' EXIT
            PATH=$PWD/bin JAVA_OPTS=-XX:TieredStopAtLevel=1 "$MILLRACE/millrace" run p.yaml --until-caught-up""",
            Map.of(
                "MILLRACE",
                home.toString(),
                "PASSWORD",
                clickHouse.password(),
                "JAVA",
                System.getProperty("java.home") + "/bin/java",
                "JAVA_HOME",
                ""));
    assertThat(run.exitCode).as(run.output).isZero();
    assertThat(target("SELECT id FROM $.t FINAL ORDER BY id")).containsExactly("1", "4");
  }

  @Test
  void completesCommandsAndOptions() throws Exception {
    Result completed =
        shell(
            home,
            """
            source <(./millrace completion)
            offer() {
              COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
              _complete_millrace 2>/dev/null # compopt complains outside a real completion.
              echo "${COMPREPLY[@]}"
            }
            offer millrace ver
            offer millrace run --until""",
            Map.of());
    assertThat(completed.output.lines()).containsExactly("verify", "--until-caught-up");
  }

  @Test
  void theWorkflowPassesAHarmlessMigrationAndFailsOneThatStarvesAColumn() throws Exception {
    Map<String, Map<String, Map<String, List<Map<String, String>>>>> workflow =
        new Yaml().load(Files.readString(home.resolve("examples/pull-request.yaml")));
    List<Map<String, String>> steps = workflow.get("jobs").get("check").get("steps");
    String check = steps.get(steps.size() - 1).get("run");
    Map<String, String> env = Map.of("MILLRACE", home.toString(), "GITHUB_BASE_REF", "main");
    Result repository =
        shell(
            dir,
            """
            set -e
            cp -R "$MILLRACE"/examples/{migrations,unwrapped/clickhouse,unwrapped/pipeline.yaml} .
            git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm base
            git update-ref refs/remotes/origin/main HEAD
            ln -s "$MILLRACE" .millrace-tool""",
            env);
    assertThat(repository.exitCode).as(repository.output).isZero();

    Files.writeString(
        dir.resolve("migrations/003_a.up.sql"), "CREATE INDEX by_total ON orders (total);");
    Result harmless = shell(dir, check, env);
    assertThat(harmless.exitCode).as(harmless.output).isZero();
    Files.writeString(
        dir.resolve("migrations/004_b.up.sql"),
        "ALTER TABLE orders RENAME COLUMN total TO amount;");
    Result harmful = shell(dir, check, env);
    assertThat(harmful.exitCode).as(harmful.output).isEqualTo(1);
    assertThat(harmful.output).contains("total");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lib/millrace.jar",
        "flink-cdc/millrace-cdc-vitess.jar",
        "flink-cdc/millrace-cdc-clickhouse.jar"
      })
  void theNoticeNamesEveryLibraryInAJar(String name) throws Exception {
    try (ZipFile jar = new ZipFile(home.resolve(name).toFile())) {
      assertThat(jar.getInputStream(jar.getEntry("META-INF/millrace/NOTICE")))
          .hasBinaryContent(Files.readAllBytes(home.resolve("NOTICE")));
      List<String> named =
          Pattern.compile("\\[([a-z0-9., ]+)]")
              .matcher(Files.readString(home.resolve("NOTICE")))
              .results()
              .flatMap(packages -> Stream.of(packages.group(1).split(", ")))
              .map(prefix -> prefix.replace('.', '/') + "/")
              .toList();
      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(entry -> entry.endsWith(".class"))
                  .map(
                      entry ->
                          entry
                              .replaceFirst(
                                  "^(META-INF/versions/\\d+|io/millrace/shaded/\\w+)/", "")
                              .replaceFirst("[^/]*$", ""))
                  .distinct()
                  .filter(folder -> named.stream().noneMatch(folder::startsWith)))
          .as("packages that NOTICE lacks")
          .isEmpty();
    }
  }

  private static Result shell(Path folder, String script, Map<String, String> env)
      throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", script)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().putAll(env);
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), output);
  }
}
