package io.millrace.job.verify;

import io.millrace.model.ColumnType.Kind;
import io.millrace.sink.encode.ColumnMapping;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the manual says a date becomes, worked out on its text. */
final class ExpectedDate {
  private ExpectedDate() {}

  static @Nullable String of(String source, ColumnMapping mapping) {
    boolean date32 = mapping.plainType().equals("Date32");
    Kind kind = mapping.column().type().kind();
    String date = source.substring(0, 10);
    String time = kind == Kind.DATE && !date32 ? " 00:00:00" : source.substring(10);
    String first = date32 ? "1900-01-01" : kind == Kind.TIMESTAMP ? "1970-01-01" : "0001-01-01";
    String last = date32 ? "2299-12-31" : "9999-12-31";

    YearMonth month = YearMonth.of(number(date, 0, 4), Math.max(1, number(date, 5, 7)));
    String real =
        month.atDay(Math.max(1, Math.min(number(date, 8, 10), month.lengthOfMonth()))).toString();
    String nearest = Stream.of(first, real, last).sorted(Comparator.naturalOrder()).toList().get(1);
    if (nearest.equals(date)) {
      return date + time;
    }
    return switch (mapping.policy()) {
      // No row of the target can equal it, so it shows as a difference.
      case FAIL -> date + time;
      case NULL -> null;
      case CLAMP -> nearest + (real.compareTo(first) < 0 ? time.replaceAll("\\d", "0") : time);
    };
  }

  private static int number(String text, int start, int end) {
    return Integer.parseInt(text.substring(start, end));
  }
}
