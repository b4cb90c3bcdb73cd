package io.millrace.job.config;

import io.millrace.model.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A mapping with a fixed set of keys. Their letter case does not matter, nor "_" for "-". */
final class Section {
  private final Value whole;
  private final Keys keys;
  private final Map<String, Value> values = new HashMap<>();

  /** The keys that may stand in one place. */
  enum Keys {
    FILE(
        "the top level",
        "version name source tables exclude-tables transforms predicates connect acknowledge sink job"),
    CONNECT("connect", "debezium-version source sink"),
    ACKNOWLEDGEMENT("an acknowledgement", "rule table column reason"),
    SOURCE(
        "source",
        "endpoint keyspace tablet-type start propagate-new-columns include-new-tables on-incompatible-schema copy-rate tls auth username password cells mysql-endpoint"),
    TLS("tls", "ca cert key"),
    TABLE(
        "a table",
        "name mode target columns exclude-columns key order-by partition-by ttl"
            + " commit-time-column final-view column-settings include-new-columns"
            + " on-incompatible-schema on-drop-column on-drop-table keep-dropped-partitions"),
    COLUMN("a column of column-settings", "on-invalid-date type labels"),
    SINK(
        "sink",
        "url database username password on-invalid-date on-drop-column on-drop-table flush-interval tls on-invalid-row dead-letter-ttl replicated cluster"),
    JOB("job", "checkpoint-interval retry-timeout parallelism on-table-error"),
    POSITION("a position", "keyspace shard gtid table-p-ks");

    private final String place;
    private final String names;

    Keys(String place, String names) {
      this.place = place;
      this.names = names;
    }

    List<String> names() {
      return List.of(names.split(" "));
    }
  }

  Section(Value whole, Keys keys) {
    this.whole = whole;
    this.keys = keys;
    whole
        .entries()
        .forEach(
            (key, value) -> {
              String name = key.text().toLowerCase(Locale.ROOT).replace('_', '-');
              if (!keys.names().contains(name)) {
                throw unknown(key, name);
              }
              if (values.put(name, value) != null) {
                throw key.error("'" + name + "' is given twice. Merge the two.");
              }
            });
  }

  /** A key with nothing after it counts as absent. */
  Optional<Value> find(String key) {
    if (!keys.names().contains(key)) {
      throw new IllegalArgumentException(key + " is no key of " + keys.place);
    }
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isBlank());
  }

  /** Even with nothing after it. */
  boolean has(String key) {
    return values.containsKey(key);
  }

  /** For a key whose absence means "everything", so that an emptied list is not taken for that. */
  Optional<Value> findNotEmpty(String key) {
    Value value = values.get(key);
    if (value != null && (value.isBlank() || value.list().isEmpty())) {
      throw value.error(
          "'" + key + "' is empty. List at least one, or remove the key to have all.");
    }
    return find(key);
  }

  Value get(String key) {
    return find(key)
        .orElseThrow(() -> whole.error("'" + key + "' is missing from " + keys.place + "."));
  }

  private InvalidPipeline unknown(Value key, String name) {
    // Without its space, "password:x" is one word, and what follows the colon may be a secret.
    String shown = key.typed().strip().split("(?i)[:=]|(?<=password)\\s", 2)[0];
    String message = "unknown key '" + shown + "' in " + keys.place + ".";
    for (Keys other : Keys.values()) {
      if (other != Keys.POSITION && other != Keys.ACKNOWLEDGEMENT && other.names().contains(name)) {
        return key.error(message + " It belongs in " + other.place + "; check the indentation.");
      }
    }
    return key.error(message + Names.suggestion(shown, keys.names()));
  }
}
