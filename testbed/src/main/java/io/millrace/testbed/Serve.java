package io.millrace.testbed;

import java.io.IOException;

/** Starts the tests' servers and leaves them running, so that repeated test runs can share them. */
public final class Serve {
  private Serve() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    TestBed bed = new TestBed();
    ClickHouseServer clickHouse = bed.startClickHouse();
    Vitess vitess = bed.startVitess(Keyspace.SHARDED, Keyspace.UNSHARDED, Keyspace.HALF_TRACKED);
    System.out.println("export MILLRACE_TEST_CLICKHOUSE=" + clickHouse.url());
    System.out.println("export MILLRACE_TEST_VTGATE=" + vitess.grpc());
    System.out.println("export MILLRACE_TEST_VTGATE_MYSQL=" + vitess.mysql());
    System.out.println("export MILLRACE_TEST_VTCTLD=" + vitess.vtctld());
    System.out.println("export MILLRACE_TEST_VTCTLDCLIENT=" + vitess.vtctldclient());
    System.err.println("To stop the servers: rm " + bed.sandbox().keep());
  }
}
