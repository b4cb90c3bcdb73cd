package io.millrace.job.check;

import io.millrace.check.Acknowledgement;
import io.millrace.check.Review;
import io.millrace.model.Finding;
import io.millrace.sink.target.TargetDesign;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a deployment.
 *
 * @param review of the tables in connect mode; null if there can be none
 * @param designs of the tables that Millrace makes
 * @param findings those that are not the review's
 * @param tables how many are selected
 */
record Subject(
    @Nullable Review review,
    List<TargetDesign> designs,
    List<Finding> findings,
    UnsetNames unset,
    List<Acknowledgement> acknowledgements,
    long tables,
    Runnable closer)
    implements AutoCloseable {

  List<Finding> allFindings(Predicate<Finding> hidden) {
    return Stream.concat(
            findings.stream(),
            Stream.ofNullable(review).flatMap(rules -> rules.ofEverything(hidden).stream()))
        .distinct()
        .map(unset::qualify)
        .toList();
  }

  @Override
  public void close() {
    closer.run();
  }
}
