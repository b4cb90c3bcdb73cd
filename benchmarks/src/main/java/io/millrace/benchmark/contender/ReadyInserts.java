package io.millrace.benchmark.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.benchmark.data.Field;
import io.millrace.benchmark.data.Form;
import io.millrace.benchmark.data.Rowset;
import io.millrace.benchmark.data.Targets;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The limit that the target sets: ClickHouse taking inserts that it has encoded itself beforehand.
 *
 * @param compressed whether the bodies are in ClickHouse's own LZ4 blocks
 * @param atOnce how many inserts overlap
 */
public record ReadyInserts(String format, boolean compressed, int atOnce) implements Contender {
  /** About the 8 MiB of Millrace's own inserts. */
  private static final int VALUES_PER_INSERT = 800_000;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Override
  public Form form() {
    return Form.REPLICA;
  }

  @Override
  public Run start(Task task) {
    Targets targets = task.targets();
    targets.createTables();
    List<byte[]> bodies = encode(task);
    String insert =
        "INSERT INTO %s.%s FORMAT %s"
            .formatted(targets.database(), targets.rowset().tableNames().get(0), format);
    ExecutorService threads = Executors.newFixedThreadPool(atOnce);
    List<CompletableFuture<byte[]>> inserts = new ArrayList<>();
    return new Run() {
      @Override
      public void go() {
        for (byte[] body : bodies) {
          inserts.add(
              CompletableFuture.supplyAsync(
                  () -> post(targets, insert, "decompress", body), threads));
        }
      }

      @Override
      public List<ProcessHandle> processes() {
        return List.of();
      }

      @Override
      public void requireRunning() {
        inserts.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
      }

      @Override
      public void close() {
        threads.shutdownNow();
      }
    };
  }

  private List<byte[]> encode(Task task) {
    Rowset rowset = task.backlog().rowset();
    int size = VALUES_PER_INSERT / rowset.columns();
    String values = rowset.each(field -> field.clickHouseValue() + " AS " + field.name());
    List<byte[]> bodies = new ArrayList<>();
    for (long first = 0; first < task.rows(); first += size) {
      String query =
          "WITH number %% %s + intDiv(number, %s) * %s AS n SELECT %s, toUInt128(number) AS _version, toUInt8(0) AS _is_deleted FROM numbers(%s, %s) SETTINGS max_block_size = %s FORMAT %s"
              .formatted(
                  rowset.rows(),
                  rowset.rows(),
                  Field.IDS_PER_PASS,
                  values,
                  first,
                  Math.min(size, task.rows() - first),
                  size,
                  format);
      bodies.add(post(task.targets(), query, "compress", new byte[0]));
    }
    return bodies;
  }

  private byte[] post(Targets targets, String query, String compression, byte[] body) {
    URI uri =
        URI.create(
            "%s/?async_insert=0&%s=%s&query=%s"
                .formatted(
                    targets.server().url(),
                    compression,
                    compressed ? 1 : 0,
                    URLEncoder.encode(query, UTF_8)));
    HttpResponse<byte[]> response =
        HTTP.sendAsync(
                HttpRequest.newBuilder(uri)
                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                    .build(),
                HttpResponse.BodyHandlers.ofByteArray())
            .join();
    if (response.statusCode() != 200) {
      throw new IllegalStateException(new String(response.body(), UTF_8));
    }
    return response.body();
  }
}
