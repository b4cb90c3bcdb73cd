package io.millrace.job.config;

import io.millrace.check.ConnectSettings;
import io.millrace.model.Finding;
import io.millrace.model.Mode;
import io.millrace.model.TableLayout;
import io.millrace.model.TargetCatalog;
import io.millrace.model.TargetReview;
import io.millrace.sink.ClickHouseSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the source asks before it reads: the sink's verdict on its own tables, and the rules' on the
 * user's.
 */
record PipelineReview(ClickHouseSink sink, @Nullable ConnectSettings connect)
    implements TargetReview {
  @Override
  public List<Finding> review(List<TableLayout> layouts) {
    return with(layouts, (rules, catalog) -> rules.review(inConnectMode(layouts), catalog));
  }

  @Override
  public List<Finding> reviewAll(
      List<TableLayout> layouts, List<TableLayout> leftOut, boolean strict) {
    return with(
        layouts,
        (rules, catalog) ->
            rules.reviewAll(inConnectMode(layouts), inConnectMode(leftOut), strict, catalog));
  }

  private List<TableLayout> inConnectMode(List<TableLayout> layouts) {
    return layouts.stream()
        .filter(layout -> sink.settings().forLayout(layout).mode() == Mode.CONNECT)
        .toList();
  }

  private List<Finding> with(
      List<TableLayout> layouts, BiFunction<ConnectSettings, TargetCatalog, List<Finding>> rules) {
    List<Finding> findings = new ArrayList<>(sink.review().review(layouts));
    if (connect != null) {
      try (TargetCatalog catalog = sink.catalog().open()) {
        findings.addAll(rules.apply(connect, catalog));
      }
    }
    return findings;
  }
}
