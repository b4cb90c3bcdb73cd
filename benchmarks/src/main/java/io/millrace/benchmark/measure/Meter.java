package io.millrace.benchmark.measure;

import static java.util.Objects.requireNonNull;

import io.millrace.benchmark.measure.Sample.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Time, CPU and memory since it was made. It needs Linux's /proc. */
final class Meter {
  private final List<ProcessHandle> pipeline;
  private final Map<Figure, List<ProcessHandle>> groups = new EnumMap<>(Figure.class);
  private final Map<Figure, Double> before = new EnumMap<>(Figure.class);
  private final long began;

  Meter(Machine machine, List<ProcessHandle> pipeline) throws IOException {
    this.pipeline = pipeline;
    groups.put(Figure.CLICKHOUSE_CPU, machine.clickHouse());
    groups.put(Figure.SOURCE_CPU, machine.source());
    if (!pipeline.isEmpty()) {
      groups.put(Figure.PIPELINE_CPU, pipeline);
    }
    for (ProcessHandle process : pipeline) {
      // This resets the peak of its resident memory.
      Files.writeString(proc(process, "clear_refs"), "5");
    }
    groups.forEach((figure, processes) -> before.put(figure, cpuSeconds(processes)));
    began = System.nanoTime();
  }

  Map<Figure, Double> read(long rows) throws IOException {
    Map<Figure, Double> figures = new EnumMap<>(Figure.class);
    figures.put(Figure.ROWS_PER_SECOND, rows * 1e9 / (System.nanoTime() - began));
    groups.forEach(
        (figure, processes) ->
            figures.put(
                figure, (cpuSeconds(processes) - requireNonNull(before.get(figure))) * 1e6 / rows));
    for (ProcessHandle process : pipeline) {
      String kibibytes =
          Files.readString(proc(process, "status")).replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1");
      figures.merge(Figure.PEAK_MIB, Long.parseLong(kibibytes) / 1024.0, Double::sum);
    }
    return figures;
  }

  private static double cpuSeconds(List<ProcessHandle> processes) {
    return processes.stream()
            .mapToLong(process -> process.info().totalCpuDuration().orElseThrow().toMillis())
            .sum()
        / 1000.0;
  }

  private static Path proc(ProcessHandle process, String file) {
    return Path.of("/proc", Long.toString(process.pid()), file);
  }
}
