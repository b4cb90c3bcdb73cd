package io.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A running Vitess cluster.
 *
 * @param grpc vtgate's gRPC address
 * @param mysql vtgate's MySQL address
 * @param vtctld vtctld's gRPC address
 * @param vtctldclient the program that talks to it
 */
public record Vitess(String grpc, String mysql, String vtctld, String vtctldclient) {

  /** Connects through vtgate, to a keyspace or to {@code keyspace:shard}. */
  public Connection connect(String target) throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            "jdbc:mysql://" + mysql + "/?user=root&sslMode=DISABLED&characterEncoding=UTF-8");
    connection.setCatalog(target);
    return connection;
  }

  /** Runs a vtctldclient command and returns what it printed. */
  public String control(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(vtctldclient, "--server=" + vtctld));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("vtctldclient " + arguments[0] + " failed: " + output);
    }
    return output;
  }

  /** Returns once vtgate routes by it, which it does a moment after vtctld has stored it. */
  public void applyVSchema(String keyspace, String json)
      throws IOException, InterruptedException, SQLException {
    String marker = "applied_" + Long.toHexString(System.nanoTime());
    String marked =
        json.replaceFirst("\"vindexes\": *\\{", "$0\"" + marker + "\": {\"type\": \"null\"}, ");
    if (marked.equals(json)) {
      throw new IllegalArgumentException("the VSchema needs at least one vindex");
    }
    control("ApplyVSchema", "--vschema=" + marked, keyspace);
    try (Connection connection = connect(keyspace);
        Statement statement = connection.createStatement()) {
      for (int attempt = 0; attempt < 600; attempt++) {
        try (ResultSet vindexes = statement.executeQuery("show vschema vindexes")) {
          while (vindexes.next()) {
            if (vindexes.getString(2).equals(marker)) {
              return;
            }
          }
        }
        Thread.sleep(50);
      }
    }
    throw new IOException("vtgate did not take the VSchema of " + keyspace);
  }

  /** Runs statements in one session on a shard's MySQL, past every check of vtgate. */
  public void bypass(String keyspace, String shard, String statements)
      throws IOException, InterruptedException {
    control("ExecuteMultiFetchAsDBA", primaryOf(keyspace, shard), statements);
  }

  /** Sends these very bytes to a shard's MySQL, for what Vitess cannot parse or carry. */
  public void direct(String keyspace, String shard, byte[] statements)
      throws IOException, InterruptedException {
    Matcher paths =
        Pattern.compile("@@(.*)@@(.*)@@")
            .matcher(
                control(
                    "ExecuteFetchAsDBA",
                    primaryOf(keyspace, shard),
                    "select concat('@@', @@basedir, '@@', @@socket, '@@') as p"));
    if (!paths.find()) {
      throw new IOException("MySQL did not name its socket");
    }
    Process client =
        new ProcessBuilder(
                paths.group(1) + "/bin/mysql",
                "--no-defaults",
                "--socket=" + paths.group(2),
                "--user=vt_dba",
                "--comments",
                "vt_" + keyspace)
            .redirectErrorStream(true)
            .start();
    try (OutputStream in = client.getOutputStream()) {
      in.write(statements);
    }
    String output = new String(client.getInputStream().readAllBytes(), UTF_8);
    if (client.waitFor() != 0) {
      throw new IOException("mysql failed: " + output);
    }
  }

  private String primaryOf(String keyspace, String shard) throws IOException, InterruptedException {
    return control(
            "GetTablets", "--keyspace=" + keyspace, "--shard=" + shard, "--tablet-type=primary")
        .split(" ")[0];
  }
}
