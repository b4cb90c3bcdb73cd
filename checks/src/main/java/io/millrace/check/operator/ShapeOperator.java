package io.millrace.check.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.check.ConnectSettings;
import io.millrace.model.Ledger;
import io.millrace.model.PipelineStop;
import io.millrace.model.Retry;
import io.millrace.model.StreamEvent;
import io.millrace.model.TableLayout;
import io.millrace.model.TargetCatalog;
import java.io.Serializable;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Applies a pipeline's transforms to the tables in connect mode, and lets the others pass. It runs
 * the rules on each new layout, and again when a target changes, before a row goes on. It keeps no
 * state.
 */
public final class ShapeOperator extends RichFlatMapFunction<StreamEvent, StreamEvent> {
  private static final long serialVersionUID = 1L;

  /** Says which tables are in connect mode. */
  public interface Scope extends Serializable {
    boolean includes(TableLayout layout);
  }

  private final ConnectSettings settings;
  private final Scope scope;
  private final TargetCatalog.Factory catalog;
  private final Faults faults;
  private transient @Nullable Shaper shaper;

  /**
   * What happens when something goes wrong.
   *
   * @param retryTimeout how long ClickHouse may be away before that stops the job
   * @param deadLetters whether a row that the transforms fail on is set aside
   * @param ledger where a table that cannot go on is paused; null if it stops the job
   */
  public record Faults(Duration retryTimeout, boolean deadLetters, Ledger.@Nullable Factory ledger)
      implements Serializable {}

  public ShapeOperator(
      ConnectSettings settings, Scope scope, TargetCatalog.Factory catalog, Faults faults) {
    this.settings = settings;
    this.scope = scope;
    this.catalog = catalog;
    this.faults = faults;
  }

  @Override
  public void open(OpenContext context) {
    Counter retries = getRuntimeContext().getMetricGroup().counter("retries");
    shaper =
        new Shaper(
            settings,
            scope,
            catalog.open(),
            faults,
            new Retry(faults.retryTimeout(), retries::inc),
            Clock.systemUTC());
  }

  @Override
  public void flatMap(StreamEvent event, Collector<StreamEvent> out) throws InterruptedException {
    List<StreamEvent> shaped;
    try {
      shaped = requireNonNull(shaper).apply(event);
    } catch (RuntimeException failure) {
      throw new SuppressRestartsException(PipelineStop.of(failure));
    }
    shaped.forEach(out::collect);
  }

  @Override
  public void close() {
    if (shaper != null) {
      shaper.close();
    }
  }
}
