package io.millrace.job.console;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.model.Finding;
import io.millrace.model.Place;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What commands print under {@code --format json}. It uses no mapper, which would take long to
 * start.
 */
public final class JsonOutput {
  private JsonOutput() {}

  /** Keys and values in turn, in order. A null leaves its key out. */
  public static Map<String, Object> object(@Nullable Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int index = 0; index < keysAndValues.length; index += 2) {
      Object value = keysAndValues[index + 1];
      if (value != null) {
        object.put(String.valueOf(keysAndValues[index]), value);
      }
    }
    return object;
  }

  public static Map<String, Object> of(Finding finding) {
    Optional<Place> place = Optional.ofNullable(finding.place());
    Optional<Place> file = place.filter(Place::inFile);
    return object(
        "rule",
        finding.rule(),
        "severity",
        finding.severity().label(),
        "table",
        finding.table().isEmpty() ? null : finding.table(),
        "columns",
        finding.columns(),
        file.isPresent() ? "file" : "target",
        place.map(Place::name).orElse(null),
        "line",
        file.map(Place::line).orElse(null),
        "message",
        finding.cause(),
        "fix",
        finding.fix());
  }

  /** Takes maps, lists, numbers, booleans and text. */
  public static String print(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(Object value, JsonGenerator out) throws IOException {
    if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName(String.valueOf(entry.getKey()));
        write(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object item : list) {
        write(item, out);
      }
      out.writeEndArray();
    } else {
      out.writeObject(value);
    }
  }
}
