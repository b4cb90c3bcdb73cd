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
import org.jspecify.annotations.Nullable;

/**
 * What the source asks before it reads: the sink's verdict on its own tables, and the rules' on the
 * user's.
 */
record PipelineReview(ClickHouseSink sink, @Nullable ConnectSettings connect)
    implements TargetReview {
  @Override
  public List<Finding> review(List<TableLayout> layouts) {
    List<Finding> findings = new ArrayList<>(sink.review().review(layouts));
    if (connect != null) {
      try (TargetCatalog catalog = sink.catalog().open()) {
        findings.addAll(
            connect.review(
                layouts.stream()
                    .filter(layout -> sink.settings().forLayout(layout).mode() == Mode.CONNECT)
                    .toList(),
                catalog));
      }
    }
    return findings;
  }
}
