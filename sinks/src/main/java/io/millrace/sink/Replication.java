package io.millrace.sink;

import io.millrace.sink.client.Sql;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the tables that the job makes are replicated. ClickHouse Cloud needs none of this.
 *
 * @param replicated whether they have Replicated engines, at the server's default Keeper path
 * @param cluster where every DDL statement runs; null for the one server
 */
public record Replication(boolean replicated, @Nullable String cluster) implements Serializable {
  public static final Replication NONE = new Replication(false, null);

  /** What follows a name in a DDL statement. */
  public String onCluster() {
    return cluster == null ? "" : " ON CLUSTER " + Sql.text(cluster);
  }

  public String engine(String plain) {
    return replicated ? "Replicated" + plain : plain;
  }
}
