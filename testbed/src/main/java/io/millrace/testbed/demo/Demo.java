package io.millrace.testbed.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.testbed.ClickHouseServer;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Programs;
import io.millrace.testbed.Sandbox;
import io.millrace.testbed.TestBed;
import io.millrace.testbed.Vitess;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Starts real servers and drives {@code ./millrace} as a user would. */
public final class Demo {
  private static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);
  private static final String DATABASE = "millrace_demo";
  private static final int ROUNDS = 300;

  /** Lists the "running" file of each demo that was kept. */
  private static final Path KEPT = Programs.checkout().resolve(".millrace/kept-demos");

  private static final String PIPELINE =
      """
      name: shop
      source:
        endpoint: %s
        keyspace: %s
        tablet-type: primary
        propagate-new-columns: true
      tables:
        - name: customers
        - name: orders
          exclude-columns: [card_number]
          final-view: true
        - name: clicks
          mode: log
      sink:
        url: %s
        database: %s
        username: %s
      """;

  private final Sandbox sandbox;
  private final Vitess vitess;
  private final ClickHouseServer clickHouse;
  private final Path pipeline;
  private int linesShown;

  private Demo(TestBed bed) throws IOException, InterruptedException {
    heading("Starting ClickHouse, and Vitess with two shards");
    sandbox = bed.sandbox();
    clickHouse = bed.startClickHouse();
    vitess = bed.startVitess(Keyspace.SHARDED);
    pipeline = sandbox.dir().resolve("shop.yaml");
  }

  public static void main(String[] arguments) throws InterruptedException {
    String mode = String.join(" ", arguments);
    try {
      switch (mode) {
        case "" -> showAndCleanUp();
        case "--keep" -> showAndKeep();
        case "--stop" -> stopKept();
        default -> {
          System.err.println("Usage: millrace demo [--keep | --stop]");
          System.exit(mode.equals("--help") || mode.equals("-h") ? 0 : 2);
        }
      }
    } catch (IOException | UncheckedIOException | SQLException e) {
      System.err.println("The demo failed: " + e.getMessage());
      System.exit(1);
    }
  }

  private static void showAndCleanUp() throws IOException, InterruptedException, SQLException {
    try (TestBed bed = new TestBed()) {
      new Demo(bed).show();
      heading("Cleaning up");
    }
    OUT.println("The demo passed. With --keep it leaves everything running.");
  }

  private static void showAndKeep() throws IOException, InterruptedException, SQLException {
    Demo demo = new Demo(new TestBed());
    demo.show();
    Files.createDirectories(KEPT.getParent());
    String earlier = Files.exists(KEPT) ? Files.readString(KEPT) : "";
    Files.writeString(KEPT, earlier + demo.sandbox.keep() + "\n");
    demo.explainConnections();
  }

  private static void stopKept() throws IOException, InterruptedException {
    int stopped = 0;
    for (String line : Files.exists(KEPT) ? Files.readAllLines(KEPT) : List.<String>of()) {
      Path running = Path.of(line);
      if (running.endsWith("running") && Files.deleteIfExists(running)) {
        stopped++;
        for (int wait = 0; wait < 100 && Files.exists(running.getParent()); wait++) {
          Thread.sleep(100);
        }
      }
    }
    Files.deleteIfExists(KEPT);
    OUT.println(stopped == 0 ? "No demo is running." : "Stopped the demo, and removed its data.");
  }

  private void show() throws IOException, InterruptedException, SQLException {
    heading("Loading " + Shop.CUSTOMERS + " customers and " + Shop.ORDERS + " orders");
    Shop shop = new Shop(vitess);
    shop.load();
    String text =
        PIPELINE.formatted(
                vitess.grpc(), Shop.KEYSPACE, clickHouse.url(), DATABASE, clickHouse.username())
            + (clickHouse.password().isEmpty()
                ? ""
                : "  password: ${env:MILLRACE_TEST_CLICKHOUSE_PASSWORD}\n");
    Files.writeString(pipeline, text);
    heading("The pipeline file");
    OUT.print(text.indent(2));

    heading("./millrace run shop.yaml");
    Sandbox.Server job = sandbox.start("millrace", Map.of(), millrace("run"));
    Sandbox.await(job, () -> echo(job).contains("caught up"));
    heading("Writing to the shop while the job streams");
    shop.trade(ROUNDS);
    Sandbox.await(job, () -> echo(job).contains("streaming:") && clicks() == ROUNDS);

    heading(Shop.NEW_COLUMN);
    shop.addCoupons();
    Sandbox.await(job, () -> echo(job).contains("added coupon") && coupons() > 0);

    showQuery(
        "SELECT id, customer_id, status, total, placed_at, coupon FROM %s.orders_final"
            + " ORDER BY id DESC LIMIT 5");
    showQuery(
        "SELECT country, count() AS orders, sum(total) AS revenue FROM %1$s.orders_final AS o"
            + " JOIN %1$s.customers AS c FINAL ON o.customer_id = c.id"
            + " GROUP BY country ORDER BY country");
    showQuery(
        "SELECT _op, _shard, count() AS clicks FROM %s.clicks FINAL GROUP BY ALL ORDER BY ALL");

    heading("./millrace verify shop.yaml");
    if (new ProcessBuilder(millrace("verify")).inheritIO().start().waitFor() != 0) {
      throw new IOException("verify did not find the tables equal.");
    }
  }

  private void explainConnections() {
    String[] mysql = vitess.mysql().split(":");
    heading("The demo passed, and everything is still running");
    OUT.printf("  MySQL:       mysql -h %s -P %s -u root %s%n", mysql[0], mysql[1], Shop.KEYSPACE);
    OUT.printf(
        "  ClickHouse:  curl %s -d 'SELECT count() FROM %s.orders_final'%n",
        clickHouse.url(), DATABASE);
    OUT.printf("  Compare:     ./millrace verify %s%n", pipeline);
    OUT.printf("  Job output:  tail -f %s%n", sandbox.dir().resolve("millrace.log"));
    OUT.println("  Stop it all: ./millrace demo --stop");
  }

  /** Shows what the job has printed since the last call, and returns all of it. */
  private String echo(Sandbox.Server job) throws IOException {
    String output = Files.readString(job.log());
    List<String> lines = output.substring(0, output.lastIndexOf('\n') + 1).lines().toList();
    for (; linesShown < lines.size(); linesShown++) {
      OUT.println("  " + lines.get(linesShown));
    }
    return String.join("\n", lines);
  }

  private int clicks() {
    return Integer.parseInt(clickHouse.query("SELECT count() FROM " + DATABASE + ".clicks FINAL"));
  }

  private int coupons() {
    return Integer.parseInt(
        clickHouse.query("SELECT count(coupon) FROM " + DATABASE + ".orders_final"));
  }

  private void showQuery(String template) {
    String sql = template.formatted(DATABASE);
    heading(sql);
    OUT.println(clickHouse.query(sql + " FORMAT PrettyCompactNoEscapes"));
  }

  private List<String> millrace(String command) {
    return List.of(
        Programs.checkout().resolve("millrace").toString(), command, pipeline.toString());
  }

  private static void heading(String text) {
    OUT.println("\n== " + text);
  }
}
