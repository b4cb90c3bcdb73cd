package io.millrace.job.config;

import io.millrace.job.config.Section.Keys;
import io.millrace.model.GtidSet;
import io.millrace.source.Start;
import java.util.HashMap;
import java.util.Map;

/** Reads {@code source.start}: a word, or a VGTID as a mapping, a list, or that list's JSON. */
final class StartReader {
  private enum Word {
    COPY,
    CURRENT
  }

  private StartReader() {}

  static Start read(Value start, String keyspace) {
    if (start.isScalar() && !start.text().startsWith("[")) {
      return start.choice(Word.class) == Word.COPY ? new Start.Copy() : new Start.Current();
    }
    if (start.isScalar()) {
      try {
        return read(new Value(start.origin(), YamlFile.parse(start.text(), ""), "it"), keyspace);
      } catch (InvalidPipeline inner) {
        String cause = String.valueOf(inner.getMessage()).replaceFirst("^.*?:\\d+: ", "");
        throw start.error("in the VGTID, " + cause);
      }
    }
    Map<String, GtidSet> positions = new HashMap<>();
    if (start.isList()) {
      start.list().forEach(item -> addListed(item, keyspace, positions));
    } else {
      start.entries().forEach((shard, gtid) -> positions.put(shard.text(), position(gtid)));
    }
    return new Start.At(positions);
  }

  private static void addListed(Value item, String keyspace, Map<String, GtidSet> positions) {
    Section entry = new Section(item, Keys.POSITION);
    if (entry
        .find("keyspace")
        .filter(named -> !keyspace.isEmpty() && !named.text().equals(keyspace))
        .isPresent()) {
      throw item.error("this position is not of keyspace " + keyspace + ".");
    }
    if (entry.find("table-p-ks").filter(keys -> !keys.list().isEmpty()).isPresent()) {
      throw item.error("this position is in the middle of a copy. Use one from after the copy.");
    }
    if (positions.put(entry.get("shard").text(), position(entry.get("gtid"))) != null) {
      throw item.error("this shard is listed twice.");
    }
  }

  private static GtidSet position(Value gtid) {
    return gtid.checked(() -> GtidSet.parse(gtid.text()));
  }
}
