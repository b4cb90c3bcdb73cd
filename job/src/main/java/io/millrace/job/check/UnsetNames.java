package io.millrace.job.check;

import static java.util.stream.Collectors.toSet;

import io.millrace.check.Rule;
import io.millrace.job.config.Placeholders;
import io.millrace.model.Finding;
import io.millrace.transform.Options;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The options that make up the names of topics and tables, and have a placeholder with no value.
 * Such a name matches only itself, so a finding about names has to say that it may be false.
 */
record UnsetNames(List<String> mentions) {
  static final UnsetNames NONE = new UnsetNames(List.of());

  private static final Pattern KEYS =
      Pattern.compile(
          "(?i)(.*\\.)?(topic\\.prefix|server\\.name|keyspace|dbname|topics(\\.regex)?|topic2TableMap|(include|exclude)\\.list|(white|black)list|regex|replacement)");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^}]*}");
  private static final Set<String> RULES =
      Stream.of(
              Rule.TOPIC_TABLE_MAPPING,
              Rule.SINK_TABLE_NOT_CAPTURED,
              Rule.SINK_COLUMN_NOT_CAPTURED,
              Rule.CAPTURED_TABLE_MISSING,
              Rule.CAPTURED_COLUMN_MISSING)
          .map(Rule::id)
          .collect(toSet());

  static UnsetNames in(List<Options> files, Placeholders placeholders) {
    return new UnsetNames(
        files.stream()
            .flatMap(file -> file.all().stream())
            .filter(option -> KEYS.matcher(option.key()).matches())
            .flatMap(
                option ->
                    PLACEHOLDER
                        .matcher(option.value())
                        .results()
                        .map(MatchResult::group)
                        .filter(placeholders::isUnknown)
                        .map(
                            placeholder ->
                                "%s in '%s' at %s"
                                    .formatted(placeholder, option.key(), option.place())))
            .distinct()
            .toList());
  }

  Finding qualify(Finding finding) {
    if (mentions.isEmpty() || !RULES.contains(finding.rule())) {
      return finding;
    }
    return new Finding(
        finding.severity(),
        finding.rule(),
        finding.table(),
        finding.cause()
            + " This may be false, since a placeholder has no value here: "
            + String.join("; ", mentions)
            + ".",
        "set the placeholder or fill it in, and check again. If the finding stays, "
            + finding.fix(),
        finding.settings(),
        finding.place(),
        finding.columns());
  }
}
