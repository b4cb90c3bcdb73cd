package io.millrace.job;

import io.millrace.testbed.Vitess;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Inserts, updates and deletes at random until it is closed, and goes on through any outage. */
final class Writes implements AutoCloseable {
  private static final int KEYS = 400;

  private final AtomicLong count = new AtomicLong();
  private final Thread thread;
  private volatile boolean open = true;

  Writes(Vitess vitess, String keyspace, List<String> tables) {
    Random random = new Random(1);
    thread =
        new Thread(
            () -> {
              while (open) {
                try (Connection connection = vitess.connect(keyspace);
                    Statement statement = connection.createStatement()) {
                  while (open) {
                    String table = tables.get(random.nextInt(tables.size()));
                    int id = random.nextInt(KEYS);
                    statement.execute(
                        random.nextInt(4) == 0
                            ? "delete from " + table + " where id = " + id
                            : "insert into "
                                + table
                                + " (id, v) values ("
                                + id
                                + ", 0) on duplicate key update v = v + 1");
                    count.incrementAndGet();
                    LockSupport.parkNanos(25_000_000);
                  }
                } catch (SQLException outage) {
                  LockSupport.parkNanos(100_000_000);
                }
              }
            },
            "writes");
    thread.start();
  }

  long count() {
    return count.get();
  }

  /** Returns once some more have been committed. */
  void awaitSome() {
    long wanted = count() + 10;
    Scenario.eventually().until(() -> count() >= wanted);
  }

  @Override
  public void close() throws InterruptedException {
    open = false;
    thread.join();
  }
}
