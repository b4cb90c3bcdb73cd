package io.millrace.sink.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.DataStreamWriter;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.millrace.model.Json;
import io.millrace.model.PipelineStop;
import io.millrace.model.Tls;
import io.millrace.model.TransientFailure;
import io.millrace.sink.SinkSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.util.function.RunnableWithException;

/**
 * A connection to ClickHouse, for any thread. It never retries; failures come out as {@link
 * ClickHouseErrors} classifies them.
 */
public final class ClickHouse implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration WHOLE_TABLE_TIMEOUT = Duration.ofHours(12);

  /** By default ClickHouse drops unknown fields, fills in defaults and answers before it writes. */
  private static final Map<String, String> STRICT =
      Map.of(
          "input_format_skip_unknown_fields",
          "0",
          "input_format_with_names_use_header",
          "1",
          "input_format_with_types_use_header",
          "1",
          "input_format_null_as_default",
          "0",
          "input_format_binary_read_json_as_string",
          "1",
          "insert_null_as_default",
          "1",
          "async_insert",
          "0",
          "wait_end_of_query",
          "1",
          // A copy in key order can touch any number of partitions, and no retry would change that.
          "max_partitions_per_insert_block",
          "0");

  private final Client client;
  private final String url;

  public ClickHouse(SinkSettings settings) {
    url = settings.url();
    Client.Builder builder =
        new Client.Builder()
            .addEndpoint(url)
            .setUsername(settings.username())
            .setPassword(settings.password().reveal())
            .setClientName("millrace")
            // Every statement names its database, and users may lack the one called "default".
            .setDefaultDatabase("system")
            .setConnectTimeout(CONNECT_TIMEOUT.toMillis())
            .setSocketTimeout(USUAL_TIMEOUT.toMillis())
            .setMaxRetries(0)
            .compressServerResponse(false)
            .useAsyncRequests(false);
    STRICT.forEach(builder::serverSetting);
    if (settings.replication().replicated()) {
      // A checkpoint must not pass rows that only one replica has.
      builder.serverSetting("insert_quorum", "auto");
    }
    // Behind a load balancer, as in ClickHouse Cloud, the ledger must be read as it was last
    // written.
    builder.serverSetting("select_sequential_consistency", "1");
    Optional.ofNullable(settings.tls()).map(Tls::context).ifPresent(builder::setSSLContext);
    client = builder.build();
  }

  /** Fails within seconds unless this is ClickHouse and it accepts the credentials. */
  public void greet() {
    read("SELECT 1", timeout(CONNECT_TIMEOUT));
  }

  /** Each value as text. No query may yield NULL. */
  public List<List<String>> query(String sql) {
    return read(sql, new QuerySettings());
  }

  /** For a statement that may read a whole table, or lists thousands of values. */
  public List<List<String>> queryLarge(String sql) {
    return read(sql, large());
  }

  /** Hands over one row at a time, until the visitor returns false. */
  public void scan(String sql, Predicate<List<String>> visitor) {
    scan(sql, large(), visitor);
  }

  public void execute(String sql) {
    query(sql);
  }

  /** The body must start with a header, which ClickHouse compares with the table. */
  public void insert(String quotedTable, List<String> columns, DataStreamWriter body) {
    List<String> quoted = columns.stream().map(Sql::name).toList();
    classified(
        () -> {
          client
              .insert(
                  quotedTable,
                  quoted,
                  body,
                  ClickHouseFormat.RowBinaryWithNamesAndTypes,
                  new InsertSettings())
              .get()
              .close();
        });
  }

  private List<List<String>> read(String sql, QuerySettings settings) {
    List<List<String>> rows = new ArrayList<>();
    scan(sql, settings, rows::add);
    return rows;
  }

  @SuppressWarnings("try") // QueryResponse.close declares Exception.
  private void scan(String sql, QuerySettings settings, Predicate<List<String>> visitor) {
    settings.setFormat(ClickHouseFormat.JSONCompactStringsEachRow);
    classified(
        () -> {
          try (QueryResponse response = client.query(sql, settings).get();
              BufferedReader lines =
                  new BufferedReader(new InputStreamReader(response.getInputStream(), UTF_8))) {
            String line = lines.readLine();
            while (line != null && visitor.test(Arrays.asList(Json.read(line, String[].class)))) {
              line = lines.readLine();
            }
          }
        });
  }

  private static QuerySettings large() {
    return timeout(WHOLE_TABLE_TIMEOUT)
        .serverSetting("max_query_size", Integer.toString(256 << 20))
        .serverSetting("max_ast_elements", "10000000")
        .serverSetting("max_expanded_ast_elements", "10000000");
  }

  private static QuerySettings timeout(Duration timeout) {
    QuerySettings settings = new QuerySettings();
    settings.setNetworkTimeout(timeout.toMillis(), ChronoUnit.MILLIS);
    return settings;
  }

  private void classified(RunnableWithException request) {
    try {
      request.run();
    } catch (PipelineStop | TransientFailure fromVisitor) {
      throw fromVisitor;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ClickHouseErrors.classify(e, url);
    } catch (Exception e) {
      throw ClickHouseErrors.classify(e, url);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
