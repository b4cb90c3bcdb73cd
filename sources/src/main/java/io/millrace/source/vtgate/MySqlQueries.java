package io.millrace.source.vtgate;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.millrace.model.Tls;
import io.millrace.source.VitessAccess;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on vtgate's MySQL port, for a host that refuses them over gRPC. One runs at a time.
 */
final class MySqlQueries implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5000;
  private static final int ACCESS_DENIED = 1045;

  private final VitessAccess access;
  private final String endpoint;
  private volatile @Nullable Connection connection;

  MySqlQueries(VitessAccess access, String endpoint) {
    this.access = access;
    this.endpoint = endpoint;
  }

  synchronized List<ResultRow> query(String target, String sql, int seconds) {
    try {
      Connection open = connection == null ? connect() : connection;
      connection = open;
      open.setNetworkTimeout(Runnable::run, seconds * 1000);
      try (Statement statement = open.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute("use " + MySql.name(target));
        try (ResultSet result = statement.executeQuery(sql)) {
          return rowsOf(result);
        }
      }
    } catch (SQLException e) {
      close();
      Status status =
          e.getErrorCode() == ACCESS_DENIED
              ? Status.UNAUTHENTICATED
              : String.valueOf(e.getSQLState()).startsWith("08")
                  ? Status.UNAVAILABLE.withCause(e)
                  : Status.UNKNOWN;
      throw VitessErrors.classify(
          status.withDescription(e.getMessage() + " (errno " + e.getErrorCode() + ")"), endpoint);
    }
  }

  private Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "user",
            access.username(),
            "password",
            access.password().reveal(),
            "connectTimeout",
            "" + CONNECT_MILLIS,
            "tinyInt1isBit",
            "false",
            "allowLocalInfile",
            "false",
            "jdbcCompliantTruncation",
            "false"));
    Tls tls = access.tls();
    if (tls != null) {
      MySqlTls.configure(settings, tls);
    }
    // Not through DriverManager, which would keep the job's classes after its end.
    return org.mariadb.jdbc.Driver.connect(
        requireNonNull(
            org.mariadb.jdbc.Configuration.parse("jdbc:mariadb://" + endpoint + "/", settings)));
  }

  private static List<ResultRow> rowsOf(ResultSet result) throws SQLException {
    List<ResultRow> rows = new ArrayList<>();
    while (result.next()) {
      @Nullable ByteString[] cells = new ByteString[result.getMetaData().getColumnCount()];
      for (int column = 0; column < cells.length; column++) {
        String text = result.getString(column + 1);
        cells[column] = text == null ? null : ByteString.copyFromUtf8(text);
      }
      rows.add(new ResultRow(cells));
    }
    return rows;
  }

  /** For any thread, so that it ends a query too. */
  @Override
  public void close() {
    Connection open = connection;
    connection = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException alreadyBroken) {
      // Closed is all that is wanted.
    }
  }
}
