package io.millrace.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.job.console.Console;
import io.millrace.model.Json;
import io.millrace.testbed.Keyspace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples' connectors on real Debezium, and imported into Millrace. */
class DebeziumIT extends Scenario {
  private static final Locale LOCALE = Locale.getDefault();
  private static final TimeZone ZONE = TimeZone.getDefault();

  /** Name, MySQL's type, the target's type, and two values. */
  private static final List<List<String>> EXTRAS =
      Stream.of(
              "tiny|tinyint(1)|Nullable(UInt8)|1|0",
              "big|bigint|Nullable(Int64)|-9223372036854775808|7",
              "huge|bigint unsigned|Nullable(UInt64)|18446744073709551615|1",
              "ratio|float|Nullable(Float64)|1.25|-0.5",
              "exact|double|Nullable(Float64)|0.1|1e300",
              "price|decimal(30,4)|Nullable(Decimal(30, 4))|-12345678901234567890.1234|0.5",
              "note|text charset utf8mb4|String|'größe 🙂'|''",
              "doc|json|Nullable(String)|'[1, 2]'|'\"x\"'",
              "state|enum('new','paid')|Nullable(Enum8('new' = 1, 'paid' = 2))|'new'|'paid'",
              "flags|set('a','b')|String DEFAULT 'none'|'a,b'|''",
              "raw|varbinary(8)|Nullable(String)|x'00ff10'|''",
              "born|year|Nullable(UInt16)|2024|1901",
              "day|date|Nullable(Int32)|'1969-12-31'|'9999-12-31'",
              "span|time(6)|Nullable(Int64)|'-838:59:59'|'12:34:56.000789'",
              "fine|datetime(6)|Nullable(Int64)|'2024-02-29 01:02:03.456789'|'1900-01-01 00:00:00'",
              "seen|timestamp(3) null|Nullable(DateTime64(3))|'2024-07-01 12:00:00.250'|'2001-01-01 00:00:00'",
              "seen_text|timestamp null|Nullable(String)|'2024-07-01 12:00:00'|'2001-01-01 00:00:00'")
          .map(line -> List.of(line.split("\\|")))
          .toList();

  private Map<String, String> source;
  private Map<String, String> sink;

  DebeziumIT() {
    super(Keyspace.SHARDED);
  }

  /** Debezium depends on both. */
  @BeforeEach
  void workAsAWorkerDoes() {
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @AfterEach
  void restoreDefaults() {
    Locale.setDefault(LOCALE);
    TimeZone.setDefault(ZONE);
  }

  @ParameterizedTest
  @CsvSource({"unwrapped, orders, '', __ts_ns", "flattened, order_changes, after., source.ts_ms"})
  void theSameWritesGiveTheSameRows(String example, String table, String prefix, String clock)
      throws Exception {
    setUp(example);
    for (List<String> extra : EXTRAS) {
      sql("alter table orders add " + extra.get(0) + " " + extra.get(1));
      target(
          "ALTER TABLE $.%s ADD COLUMN `%s%s` %s"
              .formatted(table, prefix, extra.get(0), extra.get(2)));
    }
    if (prefix.isEmpty()) {

      source.put(
          "transforms.unwrap.add.fields",
          "op,ts_ns,table,shard,source.db:db,keyspace,name,snapshot,sequence,connector,version");
      Stream.of(
              "table",
              "shard",
              "db",
              "keyspace",
              "name",
              "snapshot",
              "sequence",
              "connector",
              "version")
          .forEach(
              field -> target("ALTER TABLE $.orders ADD COLUMN __" + field + " Nullable(String)"));
    }
    target("CREATE TABLE $.reference AS $." + table + " ENGINE = MergeTree ORDER BY tuple()");
    target("CREATE OR REPLACE TABLE $." + table + " AS $.reference");
    insert(1, 3);
    insert(4, 4);
    imported();
    try (RealConnect connect = connect("reference", null)) {
      eventually().until(() -> connect.pump() == 2);
      run(0);
      insert(2, 4);
      insert(5, 3);
      sql(
          "insert into orders (id, customer, total, placed_at) values (6, 'nulls', 0, '1970-01-01')",
          "update orders set total = total + 1, shipped_on = '2024-03-01', note = null where id in (1, 4)",
          "delete from orders where id = 5");
      onEachShard("update orders set id = id + 100 where id = 2");
      eventually().until(() -> connect.pump() == 10);
    }
    run(0);

    String rows =
        "SELECT * EXCEPT (`"
            + clock
            + "`) FROM $.%s ORDER BY toString(tuple(* EXCEPT (`"
            + clock
            + "`)))";
    assertThat(target(rows.formatted(table)))
        .hasSize(10)
        .isEqualTo(target(rows.formatted("reference")));
  }

  @Test
  void eachChangeHasDebeziumsPositionAndCommitTime() throws Exception {
    setUp("flattened");
    source.putAll(
        Map.of(
            "transforms",
            "local",
            "transforms.local.type",
            "io.debezium.connector.vitess.transforms.UseLocalVgtid"));
    target("ALTER TABLE $.order_changes ADD COLUMN `source.vgtid` String");
    target("ALTER TABLE $.order_changes ADD COLUMN `source.snapshot` Nullable(String)");
    target("CREATE TABLE $.reference AS $.order_changes");
    firstOrders();
    imported();
    try (RealConnect connect = connect("reference", null)) {
      eventually().until(() -> connect.pump() == 4);
      run(0);
      for (int id = 5; id <= 9; id++) {
        order(id);
      }
      eventually().until(() -> connect.pump() == 9);
    }
    run(0);

    String rows =
        "SELECT `after.id`, `source.vgtid`, `source.ts_ms`, `source.snapshot` FROM $.%s WHERE `after.id` > 4 ORDER BY 1";
    assertThat(target(rows.formatted("order_changes")))
        .hasSize(5)
        .isEqualTo(target(rows.formatted("reference")));
  }

  @Test
  void cutsOverUnderWritesWithNoCopyAndBackAgain() throws Exception {
    setUp("flattened");
    source.putAll(
        Map.of(
            "tasks.max",
            "2",
            "vitess.offset.storage.per.task",
            "true",
            "vitess.offset.storage.task.key.gen",
            "0",
            "vitess.prev.num.tasks",
            "1"));
    AtomicInteger last = new AtomicInteger(4);
    firstOrders();
    AtomicBoolean writing = new AtomicBoolean(true);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (writing.get()) {
                order(last.get() + 1);
                last.incrementAndGet();
                LockSupport.parkNanos(5_000_000);
              }
            });
    Path offsets = dir.resolve("offsets.json");
    try (RealConnect connect = connect("order_changes", null)) {
      eventually()
          .until(
              () ->
                  connect.pump() > 100
                      && connect.offsets().contains("task1_2_0")
                      && !connect.offsets().contains("lastpk"));
      Files.writeString(offsets, connect.offsets());
    }
    assertThat(imported("--offsets", offsets.toString()))
        .contains("with no copy", "assumes that the live layout");
    assertThat(run(0)).contains("assumed to be as they were").doesNotContain("copied");
    // Debezium's offset lies before its last transaction, on each shard.
    assertThat(target("SELECT count() - uniqExact(`after.id`) <= 2 FROM $.order_changes"))
        .containsExactly("1");

    source.putAll(Map.of("tasks.max", "1", "vitess.offset.storage.per.task", "false"));
    String position = start("status", file().toString(), "--format", "offsets").expect(0);
    int stoppedAt = last.get();
    eventually().until(() -> last.get() > stoppedAt + 20);
    writing.set(false);
    writer.join();
    try (RealConnect connect = connect("order_changes", position)) {
      eventually()
          .until(
              () ->
                  connect.pump() > 0
                      && target("SELECT uniqExact(`after.id`) FROM $.order_changes")
                          .equals(List.of("" + last.get())));
      assertThat(connect.pump()).isLessThan(last.get() - 100);
    }
  }

  private void setUp(String example) throws Exception {
    shardBy("orders", "id");
    sql(
        Files.readString(example("migrations/001_orders.up.sql")),
        Files.readString(example("migrations/002_shipping.up.sql")));
    target("CREATE DATABASE " + database);
    try (Stream<Path> files = Files.list(example(example + "/clickhouse"))) {
      target(
          Files.readString(files.findFirst().orElseThrow())
              .replace("CREATE TABLE ", "CREATE TABLE $."));
    }
    source = RealConnect.configOf(example(example + "/source.json"));
    sink = RealConnect.configOf(example(example + "/sink.json"));
    Stream.of(source, sink)
        .forEach(
            config ->
                config.replaceAll((key, value) -> value.replace("commerce", keyspace.name())));
    source.putAll(
        Map.of("name", "shop", "database.port", endpoint.split(":")[1], "poll.interval.ms", "20"));
    sink.putAll(Map.of("port", "" + URI.create(url).getPort(), "database", database));
    sink.remove("password");
  }

  private RealConnect connect(String table, String offsets) throws Exception {
    return new RealConnect(
        source,
        sink,
        offsets,
        lines ->
            clickHouse.query(
                "INSERT INTO " + database + "." + table + " FORMAT JSONEachRow\n" + lines));
  }

  /** Writes the pipeline file that import prints. */
  private String imported(String... more) throws Exception {
    Files.writeString(dir.resolve("source.json"), Json.write(source));
    Files.writeString(dir.resolve("sink.json"), Json.write(sink));
    StringWriter out = new StringWriter();
    StringWriter notes = new StringWriter();
    Stream<String> arguments =
        Stream.of(
            "import", "--connector", dir + "/source.json", "--sink-connector", dir + "/sink.json");
    int exit =
        Main.execute(
            new Console(new PrintWriter(out), new PrintWriter(notes)),
            Map.of(),
            stopper -> {},
            Stream.concat(arguments, Stream.of(more)).toArray(String[]::new));
    assertThat(exit).as(notes.toString()).isZero();
    Files.writeString(file(), out.toString());
    return notes.toString();
  }

  private void insert(int id, int values) throws Exception {
    sql(
        "insert into orders (id, customer, total, card_number, placed_at, shipped_on, %s) values (%s, 'Zoë', 12.5, '4111', '2024-02-29 23:59:59.999', '2024-02-29', %s)"
            .formatted(
                EXTRAS.stream().map(extra -> extra.get(0)).collect(joining(", ")),
                id,
                EXTRAS.stream().map(extra -> extra.get(values)).collect(joining(", "))));
  }

  /** Debezium's copy fails on a shard that has no rows. */
  private void firstOrders() {
    IntStream.rangeClosed(1, 4).forEach(this::order);
  }

  private void order(int id) {
    try {
      sql(
          "insert into orders (id, customer, total, placed_at) values ("
              + id
              + ", 'c', 1, '2024-01-01')");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
