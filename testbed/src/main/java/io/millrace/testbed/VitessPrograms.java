package io.millrace.testbed;

import io.millrace.testbed.Sandbox.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Starts Vitess's programs in a sandbox, on loopback, and as a user whom they accept. */
final class VitessPrograms {
  /** The zone is awkward on purpose: no value may depend on it. */
  private static final String MY_CNF =
      """
      bind-address = 127.0.0.1
      mysqlx = 0
      sync_binlog = 0
      innodb_flush_log_at_trx_commit = 0
      innodb_flush_method = nosync
      innodb_doublewrite = OFF
      performance_schema = ON
      default-time-zone = '+05:45'
      """;

  private final Sandbox sandbox;
  private final Programs programs;
  private final Path data;
  private final Map<String, String> env;
  private final String etcd;
  private final List<String> asUser = new ArrayList<>();

  VitessPrograms(Sandbox sandbox, Programs programs) throws IOException {
    this.sandbox = sandbox;
    this.programs = programs;
    data = Files.createDirectory(sandbox.dir().resolve("vt"));
    etcd = "127.0.0.1:" + sandbox.freePort();
    env =
        Map.of(
            "VTDATAROOT", data.toString(),
            "VTROOT", data.toString(),
            "HOME", data.toString(),
            "TMPDIR", data.toString(),
            "VT_MYSQL_ROOT", programs.get("mysql"),
            "EXTRA_MY_CNF", Files.writeString(data.resolve("extra.cnf"), MY_CNF).toString(),
            "PATH", programs.get("mysql") + "/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin");
    // Vitess and MySQL refuse to run as root.
    if (System.getProperty("user.name").equals("root")) {
      Files.setOwner(
          data,
          data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
      asUser.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
  }

  /** Returns its address. */
  String startEtcd() throws IOException {
    String peer = "http://127.0.0.1:" + sandbox.freePort();
    String client = "http://" + etcd;
    launch(
        "etcd",
        programs.get("etcd"),
        "--data-dir=%s --listen-client-urls=%s --advertise-client-urls=%s"
                .formatted(data.resolve("etcd"), client, client)
            + " --listen-peer-urls=%s --initial-advertise-peer-urls=%s --initial-cluster=default=%s"
                .formatted(peer, peer, peer));
    return etcd;
  }

  Server startMysql(int uid) throws IOException {
    return launch(
        "mysql-" + uid,
        path("mysqlctl"),
        "--tablet-uid=" + uid + " --mysql-port=" + sandbox.freePort() + " init");
  }

  /** Gives a new MySQL another's rows and position, as a restore from a backup would. */
  void copyMysql(int from, int to, String keyspace) throws IOException, InterruptedException {
    String script =
        "set -eo pipefail; mysql $2 -e 'set global super_read_only = 0; reset binary logs and gtids';"
            + " mysqldump $1 --single-transaction --set-gtid-purged=ON --databases _vt $3 | mysql $2; mysql $2 -e 'set global super_read_only = 1'";
    String client = "--no-defaults --user=vt_dba --socket=";
    Server copy =
        sandbox.start(
            "copy-" + to,
            env,
            List.of(
                "bash",
                "-c",
                script,
                "copy",
                client + folderOf(from) + "/mysql.sock",
                client + folderOf(to) + "/mysql.sock",
                "vt_" + keyspace));
    Sandbox.await(copy, copy::hasSucceeded);
  }

  void removeData(int uid) throws IOException {
    try (Stream<Path> files = Files.walk(folderOf(uid))) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  Server startServer(String name, String program, int grpcPort, String flags) throws IOException {
    return launch(
        name,
        path(program),
        "--topo-implementation=etcd2 --topo-global-root=/vitess/global --bind-address=127.0.0.1 --grpc-bind-address=127.0.0.1"
            + (" --topo-global-server-address=" + etcd)
            + (" --port=" + sandbox.freePort() + " --grpc-port=" + grpcPort + " " + flags));
  }

  String path(String name) {
    return programs.get("vitess") + "/" + name;
  }

  private Path folderOf(int uid) {
    return data.resolve(String.format(Locale.ROOT, "vt_%010d", uid));
  }

  private Server launch(String name, String program, String flags) throws IOException {
    List<String> command = new ArrayList<>(asUser);
    command.add(program);
    command.addAll(List.of(flags.strip().split(" +")));
    return sandbox.start(name, env, command);
  }
}
