package io.millrace.testbed;

import io.millrace.testbed.Sandbox.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** etcd, vtctld, vtgate, and a MySQL and a vttablet per tablet, with what operators do to them. */
public final class VitessCluster {
  private static final String WORKFLOW = "--workflow=move";

  private record Tablet(Keyspace keyspace, String shard, int uid, List<Server> processes) {
    String alias() {
      return "z-" + uid;
    }

    String fullShard() {
      return keyspace.name() + "/" + shard;
    }
  }

  private final Sandbox sandbox;
  private final VitessPrograms programs;
  private final Vitess vitess;
  private final List<Tablet> tablets = new ArrayList<>();
  private Server vtgate;
  private int lastUid = 99;

  VitessCluster(Sandbox sandbox, Programs installed) throws IOException, InterruptedException {
    this.sandbox = sandbox;
    programs = new VitessPrograms(sandbox, installed);
    int vtctldPort = sandbox.freePort();
    vitess =
        new Vitess(
            "127.0.0.1:" + sandbox.freePort(),
            "127.0.0.1:" + sandbox.freePort(),
            "127.0.0.1:" + vtctldPort,
            programs.path("vtctldclient"));
    String etcd = programs.startEtcd();
    Server vtctld =
        programs.startServer(
            "vtctld", "vtctld", vtctldPort, "--cell=z --service-map=grpc-vtctl,grpc-vtctld");
    retry(vtctld, "AddCellInfo", "--root=/vitess/z", "--server-address=" + etcd, "z");
    vtgate = launchVtgate("vtgate", vitess, "--mysql-auth-server-impl=none");
  }

  /** Starts those that it lacks. */
  public Vitess add(List<Keyspace> keyspaces) throws IOException, InterruptedException {
    List<Keyspace> missing =
        keyspaces.stream().filter(keyspace -> shardsOf(keyspace.name()).isEmpty()).toList();
    for (Keyspace keyspace : missing) {
      vitess.control("CreateKeyspace", "--durability-policy=none", keyspace.name());
    }
    startShards(missing);
    for (Keyspace keyspace : missing) {
      awaitServing(keyspace.name());
    }
    return vitess;
  }

  public void remove(String keyspace) throws IOException, InterruptedException {
    end(tablet -> tablet.keyspace.name().equals(keyspace));
    vitess.control("DeleteKeyspace", "--recursive", "--force", keyspace);
    // A query that names no keyspace goes to the first one of the VSchema, deleted or not.
    vitess.control("RebuildVSchemaGraph");
    for (String other : keyspaces()) {
      awaitServing(other);
    }
  }

  /** Those that have tablets, serving or not. */
  public List<String> shardsOf(String keyspace) {
    return tablets.stream()
        .filter(tablet -> tablet.keyspace.name().equals(keyspace))
        .map(Tablet::shard)
        .distinct()
        .toList();
  }

  /** Another vtgate before the same tablets. The caller waits for it, and ends it. */
  public Server launchVtgate(String name, Vitess ports, String flags) throws IOException {
    return programs.startServer(
        name,
        "vtgate",
        Integer.parseInt(ports.grpc().split(":")[1]),
        "--cell=z --cells-to-watch=z --tablet-types-to-wait=PRIMARY --gateway-initial-tablet-timeout=3s --tablet-refresh-interval=1s"
            + " --service-map=grpc-vtgateservice --mysql-server-bind-address=127.0.0.1 --schema-change-signal=false"
            + (" --mysql-server-port=" + ports.mysql().split(":")[1] + " " + flags));
  }

  /** As after kill -9. */
  public void restartVtgate() throws IOException, InterruptedException {
    vtgate.kill();
    vtgate = launchVtgate("vtgate", vitess, "--mysql-auth-server-impl=none");
    for (String keyspace : keyspaces()) {
      awaitServing(keyspace);
    }
  }

  public void plannedReparent(String keyspace, String shard)
      throws IOException, InterruptedException {
    retry(
        vtgate,
        "PlannedReparentShard",
        "--new-primary=" + tabletOf(keyspace, shard, "replica").alias(),
        "--",
        keyspace + "/" + shard);
    awaitServing(keyspace);
  }

  /** What the primary commits from now on is lost in an emergency reparent. */
  public void cutOffReplica(String keyspace, String shard)
      throws IOException, InterruptedException {
    vitess.control(
        "ExecuteFetchAsDBA",
        tabletOf(keyspace, shard, "replica").alias(),
        "stop replica io_thread");
  }

  /** Kills the primary, promotes the replica, and gives that a new replica. */
  public void emergencyReparent(String keyspace, String shard)
      throws IOException, InterruptedException {
    Tablet dead = tabletOf(keyspace, shard, "primary");
    Tablet heir = tabletOf(keyspace, shard, "replica");
    end(dead::equals);
    Tablet fresh = newTablet(dead.keyspace, shard);
    vitess.control("DeleteTablets", "--allow-primary", dead.alias());
    retry(
        vtgate, "EmergencyReparentShard", "--new-primary=" + heir.alias(), "--", dead.fullShard());
    Sandbox.await(fresh.processes.get(0), fresh.processes.get(0)::hasSucceeded);
    programs.copyMysql(heir.uid, fresh.uid, keyspace);
    startVttablet(fresh);
    awaitServing(keyspace);
  }

  /** Starts the new shards and their copy. The old ones serve until {@link #switchTraffic}. */
  public void beginReshard(Keyspace next) throws IOException, InterruptedException {
    String old = String.join(",", shardsOf(next.name()));
    startShards(List.of(next));
    retry(
        vtgate,
        "Reshard",
        WORKFLOW,
        "--target-keyspace=" + next.name(),
        "create",
        "--source-shards=" + old,
        "--target-shards=" + String.join(",", next.shards()),
        "--tablet-types=primary");
  }

  /**
   * @param types such as "replica,rdonly" or "primary"
   */
  public void switchTraffic(String keyspace, String types)
      throws IOException, InterruptedException {
    retry(
        vtgate,
        "Reshard",
        WORKFLOW,
        "--target-keyspace=" + keyspace,
        "switchtraffic",
        "--tablet-types=" + types,
        "--enable-reverse-replication=false");
  }

  /** Deletes the old shards, binlogs and all. */
  public void completeReshard(Keyspace next) throws IOException, InterruptedException {
    retry(vtgate, "Reshard", WORKFLOW, "--target-keyspace=" + next.name(), "complete");
    end(
        tablet ->
            tablet.keyspace.name().equals(next.name()) && !next.shards().contains(tablet.shard));
    awaitServing(next.name());
  }

  public void moveTable(String table, String from, String to)
      throws IOException, InterruptedException {
    retry(
        vtgate,
        "MoveTables",
        WORKFLOW,
        "--target-keyspace=" + to,
        "create",
        "--source-keyspace=" + from,
        "--tables=" + table,
        "--tablet-types=primary");
    retry(
        vtgate,
        "MoveTables",
        WORKFLOW,
        "--target-keyspace=" + to,
        "switchtraffic",
        "--enable-reverse-replication=false");
  }

  /** On every tablet, once each has what the primary has. */
  public void purgeBinlogs(String keyspace, String shard) throws IOException, InterruptedException {
    Pattern set = Pattern.compile("@@(.*)@@");
    Matcher executed =
        set.matcher(
            vitess.control(
                "ExecuteFetchAsDBA",
                tabletOf(keyspace, shard, "primary").alias(),
                "select concat('@@', replace(@@gtid_executed, '\\n', ''), '@@') as g"));
    String position = executed.results().findFirst().orElseThrow().group(1);
    List<Tablet> all =
        tablets.stream()
            .filter(tablet -> tablet.fullShard().equals(keyspace + "/" + shard))
            .toList();
    for (Tablet tablet : all) {
      vitess.control(
          "ExecuteFetchAsDBA",
          tablet.alias(),
          "select wait_for_executed_gtid_set('" + position + "', 20)");
    }
    for (Tablet tablet : all) {
      vitess.control(
          "ExecuteMultiFetchAsDBA",
          tablet.alias(),
          "flush local binary logs; purge binary logs before now() + interval 1 day");
    }
  }

  private List<String> keyspaces() {
    return tablets.stream().map(tablet -> tablet.keyspace.name()).distinct().toList();
  }

  private void startShards(List<Keyspace> keyspaces) throws IOException, InterruptedException {
    List<Tablet> added = new ArrayList<>();
    for (Keyspace keyspace : keyspaces) {
      for (String shard : keyspace.shards()) {
        for (int index = 0; index <= keyspace.replicas(); index++) {
          added.add(newTablet(keyspace, shard));
        }
      }
    }
    for (Tablet tablet : added) {
      Sandbox.await(tablet.processes.get(0), tablet.processes.get(0)::hasSucceeded);
      startVttablet(tablet);
    }
    for (Tablet tablet : added) {
      retry(tablet.processes.get(1), "PingTablet", tablet.alias());
    }
    Set<String> led = new HashSet<>();
    for (Tablet tablet : added) {
      if (led.add(tablet.fullShard())) {
        retry(
            tablet.processes.get(1),
            "PlannedReparentShard",
            "--new-primary=" + tablet.alias(),
            "--",
            tablet.fullShard());
      }
    }
  }

  private Tablet newTablet(Keyspace keyspace, String shard) throws IOException {
    lastUid++;
    Tablet tablet =
        new Tablet(
            keyspace, shard, lastUid, new ArrayList<>(List.of(programs.startMysql(lastUid))));
    tablets.add(tablet);
    return tablet;
  }

  private void startVttablet(Tablet tablet) throws IOException {
    tablet.processes.add(
        programs.startServer(
            "vttablet-" + tablet.uid,
            "vttablet",
            sandbox.freePort(),
            "--tablet-hostname=127.0.0.1 --init-tablet-type=replica --health-check-interval=1s"
                + " --service-map=grpc-queryservice,grpc-tabletmanager,grpc-updatestream"
                + (" --tablet-path=" + tablet.alias())
                + (" --init-keyspace=" + tablet.keyspace.name())
                + (" --track-schema-versions=" + tablet.keyspace.tracked().contains(tablet.shard))
                + (" --init-shard=" + tablet.shard)));
  }

  private void end(Predicate<Tablet> which) throws IOException {
    for (Tablet tablet : tablets.stream().filter(which).toList()) {
      tablets.remove(tablet);
      for (Server process : tablet.processes) {
        process.kill();
      }
      programs.removeData(tablet.uid);
    }
  }

  private Tablet tabletOf(String keyspace, String shard, String type)
      throws IOException, InterruptedException {
    String alias =
        vitess.control(
                "GetTablets", "--keyspace=" + keyspace, "--shard=" + shard, "--tablet-type=" + type)
            .split(" ")[0];
    return tablets.stream()
        .filter(tablet -> tablet.uid == Integer.parseInt(alias.substring("z-".length())))
        .findFirst()
        .orElseThrow();
  }

  private void awaitServing(String keyspace) throws IOException, InterruptedException {
    for (Tablet tablet :
        tablets.stream().filter(one -> one.keyspace.name().equals(keyspace)).toList()) {
      for (String type :
          tablet.keyspace.replicas() == 0 ? List.of("@primary") : List.of("@primary", "@replica")) {
        Sandbox.await(
            vtgate,
            () -> {
              try (Connection connection = vitess.connect(keyspace + ":" + tablet.shard + type);
                  Statement statement = connection.createStatement()) {
                return statement.execute("select count(*) from information_schema.tables");
              }
            });
      }
    }
  }

  /** Until it passes, or the server whose log would explain it has ended. */
  private void retry(Server server, String... command) throws IOException, InterruptedException {
    Sandbox.await(
        server,
        () -> {
          vitess.control(command);
          return true;
        });
  }
}
