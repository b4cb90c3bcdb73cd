package io.millrace.testbed;

import io.millrace.testbed.Sandbox.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts etcd, vtctld, a MySQL and a vttablet per tablet, and vtgate, all on loopback. */
final class VitessCluster {
  /** The zone is awkward on purpose: no value may depend on it. */
  private static final String MY_CNF =
      """
      bind-address = 127.0.0.1
      mysqlx = 0
      sync_binlog = 0
      innodb_flush_log_at_trx_commit = 0
      performance_schema = ON
      default-time-zone = '+05:45'
      """;

  private record Tablet(Keyspace keyspace, String shard, int uid, boolean first) {}

  private final Sandbox sandbox;
  private final Programs programs;
  private final Path data;
  private final Map<String, String> env;
  private final String etcd;
  private final List<String> asUser = new ArrayList<>();

  VitessCluster(Sandbox sandbox, Programs programs) throws IOException {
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

  Vitess start(List<Keyspace> keyspaces) throws IOException, InterruptedException {
    int vtctldPort = sandbox.freePort();
    int grpcPort = sandbox.freePort();
    int mysqlPort = sandbox.freePort();
    Vitess vitess =
        new Vitess(
            "127.0.0.1:" + grpcPort,
            "127.0.0.1:" + mysqlPort,
            "127.0.0.1:" + vtctldPort,
            program("vtctldclient"));
    List<Tablet> tablets = tabletsOf(keyspaces);
    List<Server> databases = new ArrayList<>();
    for (Tablet tablet : tablets) {
      databases.add(startMysql(tablet));
    }
    startEtcd();
    Server vtctld =
        startServer(
            "vtctld", "vtctld", vtctldPort, "--cell=z --service-map=grpc-vtctl,grpc-vtctld");
    awaitCommand(
        vitess, vtctld, "AddCellInfo", "--root=/vitess/z", "--server-address=" + etcd, "z");
    for (Keyspace keyspace : keyspaces) {
      vitess.control("CreateKeyspace", "--durability-policy=none", keyspace.name());
    }
    for (Server database : databases) {
      Sandbox.await(database, database::hasSucceeded);
    }
    startTablets(vitess, tablets);
    Server vtgate =
        startServer(
            "vtgate",
            "vtgate",
            grpcPort,
            "--cell=z --cells-to-watch=z --tablet-types-to-wait=PRIMARY"
                + " --tablet-refresh-interval=1s --service-map=grpc-vtgateservice"
                + " --mysql-server-bind-address=127.0.0.1 --mysql-auth-server-impl=none"
                + " --schema-change-signal=false --mysql-server-port="
                + mysqlPort);
    for (Tablet tablet : tablets) {
      Sandbox.await(vtgate, () -> serves(vitess, tablet));
    }
    return vitess;
  }

  private static List<Tablet> tabletsOf(List<Keyspace> keyspaces) {
    List<Tablet> tablets = new ArrayList<>();
    for (Keyspace keyspace : keyspaces) {
      for (String shard : keyspace.shards()) {
        for (int index = 0; index <= keyspace.replicas(); index++) {
          tablets.add(new Tablet(keyspace, shard, 100 + tablets.size(), index == 0));
        }
      }
    }
    return tablets;
  }

  private void startEtcd() throws IOException {
    String peer = "http://127.0.0.1:" + sandbox.freePort();
    String client = "http://" + etcd;
    launch(
        "etcd",
        programs.get("etcd"),
        "--data-dir=%s --listen-client-urls=%s --advertise-client-urls=%s"
                .formatted(data.resolve("etcd"), client, client)
            + " --listen-peer-urls=%s --initial-advertise-peer-urls=%s --initial-cluster=default=%s"
                .formatted(peer, peer, peer));
  }

  private Server startMysql(Tablet tablet) throws IOException {
    return launch(
        "mysql-" + tablet.uid(),
        program("mysqlctl"),
        "--tablet-uid=" + tablet.uid() + " --mysql-port=" + sandbox.freePort() + " init");
  }

  private void startTablets(Vitess vitess, List<Tablet> tablets)
      throws IOException, InterruptedException {
    List<Server> servers = new ArrayList<>();
    for (Tablet tablet : tablets) {
      servers.add(
          startServer(
              "vttablet-" + tablet.uid(),
              "vttablet",
              sandbox.freePort(),
              "--tablet-hostname=127.0.0.1 --init-tablet-type=replica --health-check-interval=1s"
                  + " --service-map=grpc-queryservice,grpc-tabletmanager,grpc-updatestream"
                  + (" --tablet-path=z-" + tablet.uid())
                  + (" --init-keyspace=" + tablet.keyspace().name())
                  + (" --track-schema-versions="
                      + tablet.keyspace().tracked().contains(tablet.shard()))
                  + (" --init-shard=" + tablet.shard())));
    }
    for (int index = 0; index < tablets.size(); index++) {
      awaitCommand(vitess, servers.get(index), "PingTablet", "z-" + tablets.get(index).uid());
    }
    for (int index = 0; index < tablets.size(); index++) {
      Tablet tablet = tablets.get(index);
      if (tablet.first()) {
        awaitCommand(
            vitess,
            servers.get(index),
            "PlannedReparentShard",
            "--new-primary=z-" + tablet.uid(),
            "--",
            tablet.keyspace().name() + "/" + tablet.shard());
      }
    }
  }

  private static void awaitCommand(Vitess vitess, Server server, String... command)
      throws IOException, InterruptedException {
    Sandbox.await(
        server,
        () -> {
          vitess.control(command);
          return true;
        });
  }

  private static boolean serves(Vitess vitess, Tablet tablet) throws Exception {
    String type = tablet.first() ? "@primary" : "@replica";
    try (Connection connection =
            vitess.connect(tablet.keyspace().name() + ":" + tablet.shard() + type);
        Statement statement = connection.createStatement()) {
      return statement.execute("select count(*) from information_schema.tables");
    }
  }

  private Server startServer(String name, String program, int grpcPort, String flags)
      throws IOException {
    return launch(
        name,
        program(program),
        "--topo-implementation=etcd2 --topo-global-root=/vitess/global"
            + " --bind-address=127.0.0.1 --grpc-bind-address=127.0.0.1"
            + (" --topo-global-server-address=" + etcd)
            + (" --port=" + sandbox.freePort() + " --grpc-port=" + grpcPort + " " + flags));
  }

  private Server launch(String name, String program, String flags) throws IOException {
    List<String> command = new ArrayList<>(asUser);
    command.add(program);
    command.addAll(List.of(flags.split(" ")));
    return sandbox.start(name, env, command);
  }

  private String program(String name) {
    return programs.get("vitess") + "/" + name;
  }
}
