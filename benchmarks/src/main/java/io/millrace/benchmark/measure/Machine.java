package io.millrace.benchmark.measure;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.testbed.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The processes that every contender shares.
 *
 * @param source Vitess, MySQL, and this process, which replays
 * @param vtgateVariables vtgate's page of counters
 */
public record Machine(
    List<ProcessHandle> clickHouse, List<ProcessHandle> source, URI vtgateVariables) {
  private static final Pattern PORT = Pattern.compile(" --port=(\\d+)");

  public static Machine find(Sandbox sandbox) {
    List<ProcessHandle> source = new ArrayList<>(own("vtgate"));
    String port =
        PORT.matcher(source.get(0).info().commandLine().orElseThrow())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    source.addAll(own("vttablet"));
    source.add(ProcessHandle.current());
    // mysqlctl leaves mysqld behind, so it is no descendant.
    ProcessHandle.allProcesses()
        .filter(
            process ->
                runs(process, "mysqld")
                    && process.info().commandLine().orElse("").contains(sandbox.dir().toString()))
        .forEach(source::add);
    List<ProcessHandle> clickHouse = own("clickhouse|python[0-9.]*");
    if (clickHouse.isEmpty()) {
      throw new IllegalStateException("ClickHouse's process was not found.");
    }
    return new Machine(clickHouse, source, URI.create("http://127.0.0.1:" + port + "/debug/vars"));
  }

  /** Since vtgate started. */
  long streamsOpened() throws IOException {
    try (InputStream page = vtgateVariables.toURL().openStream()) {
      return new ObjectMapper()
          .readTree(page)
          .path("VStreamsCreated")
          .valueStream()
          .mapToLong(JsonNode::asLong)
          .sum();
    }
  }

  private static List<ProcessHandle> own(String program) {
    return ProcessHandle.current().descendants().filter(process -> runs(process, program)).toList();
  }

  private static boolean runs(ProcessHandle process, String program) {
    return process.info().command().orElse("").matches(".*/(" + program + ")");
  }
}
