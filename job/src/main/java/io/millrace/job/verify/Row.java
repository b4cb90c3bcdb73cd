package io.millrace.job.verify;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values in their {@link Comparand}'s form, of a whole row or of its key. */
record Row(List<@Nullable String> values) {
  @Nullable String get(int column) {
    return values.get(column);
  }

  Row only(List<Integer> columns) {
    List<@Nullable String> picked = new ArrayList<>();
    columns.forEach(column -> picked.add(values.get(column)));
    return new Row(picked);
  }
}
