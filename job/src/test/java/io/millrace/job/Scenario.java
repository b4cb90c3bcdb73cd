package io.millrace.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.console.Logging;
import io.millrace.testbed.ClickHouseServer;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Programs;
import io.millrace.testbed.TestBed;
import io.millrace.testbed.Vitess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.io.TempDir;

/** A test on the real servers, with an empty keyspace, its own database and its own state. */
@Timeout(600)
abstract class Scenario {
  static TestBed bed;

  @TempDir Path dir;
  Vitess vitess;
  ClickHouseServer clickHouse;
  Keyspace keyspace;
  final String database = "millrace_test_" + UUID.randomUUID().toString().substring(0, 8);
  final List<Command> commands = new ArrayList<>();
  String endpoint;
  String url;
  String tabletType = "primary";
  String sourceExtra = "";
  String sinkExtra = "";
  private Connection connection;

  @RegisterExtension
  final TestExecutionExceptionHandler withOutput =
      (context, failure) -> {
        for (Command command : commands) {
          failure.addSuppressed(new Printed(command.output()));
        }
        throw failure;
      };

  /** What a command had printed when its test failed. */
  private static final class Printed extends Exception {
    Printed(String output) {
      super(output, null, false, false);
    }
  }

  Scenario(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  /** The servers end with this JVM. */
  @BeforeAll
  static void createBed() throws Exception {
    if (bed == null) {
      Logging.silence();
      bed = new TestBed();
    }
  }

  void startServers() throws Exception {
    clickHouse = bed.startClickHouse();
    vitess = bed.startVitess(keyspace);
  }

  @BeforeEach
  void emptyKeyspace() throws Exception {
    startServers();
    endpoint = vitess.grpc();
    url = clickHouse.url();
    for (String shard : keyspace.shards()) {
      StringBuilder drops = new StringBuilder("set foreign_key_checks = 0");
      try (Connection direct = vitess.connect(keyspace.name() + ":" + shard)) {
        for (String row : rows(direct, "show full tables")) {
          String[] parts = row.split("\t");
          String kind = parts[1].equals("VIEW") ? "view" : "table";
          drops.append("; drop " + kind + " `" + parts[0].replace("`", "``") + "`");
        }
      }
      vitess.bypass(keyspace.name(), shard, drops.toString());
    }
    connection = vitess.connect(keyspace.name());
    shardBy();
    pipeline("");
  }

  @AfterEach
  void cleanUp() throws Exception {
    for (Command command : commands) {
      command.abandon();
    }
    connection.close();
    clickHouse.query("DROP DATABASE IF EXISTS " + database + " SYNC");
  }

  static ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(Long.getLong("millrace.patience", 240)));
  }

  /** Takes pairs of a table and its sharding column. */
  void shardBy(String... pairs) throws Exception {
    StringJoiner tables = new StringJoiner(", ");
    for (int index = 0; index < pairs.length; index += 2) {
      tables.add(
          "\"%s\": {\"column_vindexes\": [{\"column\": \"%s\", \"name\": \"hash\"}]}"
              .formatted(pairs[index], pairs[index + 1]));
    }
    vitess.applyVSchema(
        keyspace.name(),
        "{\"sharded\": %s, \"vindexes\": {\"hash\": {\"type\": \"hash\"}}, \"tables\": {%s}}"
            .formatted(keyspace.shards().size() > 1, tables));
  }

  /** After vtgate has been away. */
  void reconnect() throws SQLException {
    connection.close();
    connection = vitess.connect(keyspace.name());
  }

  void sql(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String text : statements) {
        statement.execute(text);
      }
    }
  }

  /** Inserts rows 1 to {@code count}, a thousand at a time. */
  void fill(String into, int count, IntFunction<String> row) throws SQLException {
    for (int first = 1; first <= count; first += 1000) {
      StringJoiner rows = new StringJoiner("), (", "insert into " + into + " values (", ")");
      for (int number = first; number < first + 1000 && number <= count; number++) {
        rows.add(row.apply(number));
      }
      sql(rows.toString());
    }
  }

  /** Runs statements on the first shard's MySQL. */
  void bypass(String statements) throws Exception {
    vitess.bypass(keyspace.name(), keyspace.shards().get(0), statements);
  }

  /** Runs statements, sent as Latin-1, on the first shard's MySQL with no Vitess in between. */
  void direct(String statements) throws Exception {
    vitess.direct(keyspace.name(), keyspace.shards().get(0), statements.getBytes(ISO_8859_1));
  }

  void onEachShard(String statements) throws Exception {
    for (String shard : keyspace.shards()) {
      vitess.bypass(keyspace.name(), shard, statements);
    }
  }

  void resync(String table) throws Exception {
    start("resync", file().toString(), table).expect(0);
  }

  /** How many copies of a table have been begun. */
  int generation(String table) {
    return Integer.parseInt(
        target(
                "SELECT max(JSONExtractInt(value, 'number')) FROM $._millrace WHERE kind = 'claim' AND source_table = '"
                    + table
                    + "'")
            .get(0));
  }

  List<String> columnsOf(String table) {
    return target(
        "SELECT name FROM system.columns WHERE database = '%s' AND table = '%s' AND name NOT IN ('_version', '_is_deleted')"
            .formatted(database, table));
  }

  /** Sets the state aside, and returns the way to put it back. */
  Callable<Void> saveState() throws Exception {
    Path state = dir.resolve(".millrace");
    Path saved = dir.resolve("saved-" + UUID.randomUUID());
    copy(state, saved);
    return () -> {
      forgetState();
      copy(saved, state);
      return null;
    };
  }

  private static void copy(Path from, Path to) throws Exception {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  List<String> mysql(String query) throws SQLException {
    return rows(connection, query);
  }

  static List<String> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("\t");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** Queries ClickHouse, with "$." standing for this test's database. Tabs become "|". */
  List<String> target(String query) {
    return clickHouse.lines(query.replace("$.", database + ".")).stream()
        .map(line -> line.replace('\t', '|'))
        .toList();
  }

  List<String> targetTables() {
    return target("SELECT name FROM system.tables WHERE database = '" + database + "' ORDER BY 1");
  }

  Path file() {
    return dir.resolve("pipeline.yaml");
  }

  /** Writes the pipeline file, with these lines at its end. */
  void pipeline(String rest) throws Exception {
    Files.writeString(
        file(),
        """
        source:
          endpoint: %s
          keyspace: %s
          tablet-type: %s
        %ssink:
          url: %s
          database: %s
          username: %s
          password: "%s"
        %s%s
        """
            .formatted(
                endpoint,
                keyspace.name(),
                tabletType,
                sourceExtra.indent(2),
                url,
                database,
                clickHouse.username(),
                clickHouse.password(),
                sinkExtra.indent(2),
                rest));
  }

  Command start(String... arguments) {
    Command command = Command.inThisJvm(arguments);
    commands.add(command);
    return command;
  }

  /** Starts the shaded jar, in a folder that is not the checkout. */
  Command spawn(List<String> jvmOptions, String... arguments) throws Exception {
    Command command = Command.ofJar(bed.sandbox(), jvmOptions, arguments);
    commands.add(command);
    return command;
  }

  /** A job to be killed, in a JVM that is set to start quickly. */
  Command spawnJob() throws Exception {
    return spawn(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote"),
        "run",
        file().toString());
  }

  Command startJob() {
    return start("run", file().toString());
  }

  /** Runs until caught up, expects this exit code, and returns the output. */
  String run(int exitCode) throws Exception {
    return start("run", file().toString(), "--until-caught-up").expect(exitCode);
  }

  String verify(int exitCode) throws Exception {
    return start("verify", file().toString()).expect(exitCode);
  }

  String runAndVerify() throws Exception {
    String output = run(0);
    assertThat(verify(0)).doesNotContain("unsettled");
    return output;
  }

  /** The files of an example, which tests run so that they stay true. */
  static Path example(String path) {
    return Programs.checkout().resolve("examples").resolve(path);
  }

  void forgetState() throws Exception {
    FileUtils.deleteDirectory(dir.resolve(".millrace").toFile());
  }

  /** The YAML that the output offers for pasting. */
  static String pasteOf(String output) {
    return output.substring(output.indexOf("\ntables:\n") + 1);
  }
}
