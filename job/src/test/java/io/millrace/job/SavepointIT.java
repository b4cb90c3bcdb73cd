package io.millrace.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Restores a real savepoint of each state version, with the ClickHouse tables that went with it.
 * With -Dmillrace.record=true it first replaces those of the present version.
 */
class SavepointIT extends OnOwnServers {
  private static final int ROWS = 6000;
  private static final Path STORED =
      Programs.checkout().resolve("job/src/test/resources/savepoints");
  private static final String DATABASE = "millrace_saved";

  /** A replica would not survive the change of position. */
  SavepointIT() {
    keyspace = new Keyspace(KEYSPACE, List.of("0"), 0, List.of());
  }

  @AfterEach
  void dropDatabase() {
    target("DROP DATABASE IF EXISTS " + DATABASE + " SYNC");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1-mid-copy", "v1-mid-stream"})
  void aStoredSavepointGoesOnWhereItWas(String name) throws Exception {
    createTables("t");
    sql("alter table t add pad char(200) not null default '" + "x".repeat(200) + "'");
    fill("t (id, v)", ROWS, id -> id + ", 0");
    Path stored = STORED.resolve(name);
    if (Boolean.getBoolean("millrace.record")) {
      record(stored, name.endsWith("copy"));
    }
    // The rows are those of then, and the shard is given the position of then.
    Matcher position =
        Pattern.compile("\"position\":\"MySQL56/([^\"]+)\",\"tables\"")
            .matcher(Files.readString(stored.resolve("_metadata"), ISO_8859_1));

    bypass(
        "reset binary logs and gtids; set global gtid_purged = '"
            + position.results().findFirst().orElseThrow().group(1)
            + "'");
    Files.readAllLines(stored.resolve("clickhouse.sql")).forEach(clickHouse::query);
    sql("update t set v = 1 where id in (1, " + ROWS + ")", "delete from t where id = 2");
    saved("", "job: {parallelism: 2}");

    String output =
        start("run", file().toString(), "--until-caught-up", "--from-savepoint", stored.toString())
            .expect(0);
    assertThat(output).doesNotContain("anew").contains("copied t: ");
    verify(0);
    assertThat(target("SELECT DISTINCT bitShiftRight(_version, 96) FROM " + DATABASE + ".t"))
        .containsExactly("1");

    forgetState();
    byte[] newer = Files.readAllBytes(stored.resolve("_metadata"));
    newer[new String(newer, ISO_8859_1).indexOf("{\"plan\"") - Integer.BYTES - 1] = 99;
    Files.write(Files.createDirectories(dir.resolve("newer")).resolve("_metadata"), newer);
    assertThat(start("run", file().toString(), "--from-savepoint", dir + "/newer").expect(1))
        .contains("[state-version]", "format 99");
    Files.writeString(
        file(),
        Files.readString(file())
            .replace("keyspace: " + KEYSPACE, "keyspace: " + Keyspace.UNSHARDED.name()));
    cluster.add(List.of(Keyspace.UNSHARDED));
    assertThat(start("run", file().toString(), "--from-savepoint", stored.toString()).expect(1))
        .contains("[foreign-state]");
  }

  private void saved(String source, String rest) throws Exception {
    sourceExtra = source;
    pipeline(rest);
    Files.writeString(file(), Files.readString(file()).replace(database, DATABASE));
  }

  private void record(Path stored, boolean midCopy) throws Exception {
    saved(midCopy ? "copy-rate: 500" : "", "job: {checkpoint-interval: 300ms}");
    String output = startJob().await(midCopy ? "copying t" : "caught up").stop();
    Files.createDirectories(stored);
    Files.copy(
        Path.of(output.replaceFirst("(?s).*saved in file:", "").strip(), "_metadata"),
        stored.resolve("_metadata"),
        StandardCopyOption.REPLACE_EXISTING);
    String copied = target("SELECT count() FROM " + DATABASE + ".t").get(0);
    List<String> dump = new ArrayList<>(List.of("CREATE DATABASE " + DATABASE));
    dump.addAll(
        clickHouse.lines(
            "SELECT create_table_query FROM system.tables WHERE database = '"
                + DATABASE
                + "' SETTINGS show_table_uuid_in_table_create_query_if_not_nil = 1 FORMAT TSVRaw"));
    dump.add(
        "INSERT INTO "
            + DATABASE
            + "._millrace VALUES "
            + clickHouse.query("SELECT * FROM " + DATABASE + "._millrace FINAL FORMAT Values"));
    dump.add(
        "INSERT INTO %s.t SELECT number + 1, 0, repeat('x', 200), toUInt128('%s'), 0 FROM numbers(%s)"
            .formatted(
                DATABASE, target("SELECT any(_version) FROM " + DATABASE + ".t").get(0), copied));
    Files.write(stored.resolve("clickhouse.sql"), dump);
    assertThat(Integer.parseInt(copied) < ROWS).isEqualTo(midCopy);
    forgetState();
    dropDatabase();
  }
}
