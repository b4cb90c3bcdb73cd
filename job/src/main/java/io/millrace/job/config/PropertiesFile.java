package io.millrace.job.config;

import io.millrace.model.Place;
import io.millrace.transform.Option;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Reads a .properties file with Java's own reader, one entry at a time, so that each has its line.
 */
final class PropertiesFile {
  private PropertiesFile() {}

  static List<Option> read(String text, String file) {
    List<Option> options = new ArrayList<>();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int index = 0; index < lines.size(); index++) {
      Place place = new Place(file, index + 1);
      StringBuilder entry = new StringBuilder(lines.get(index));
      while (continues(lines.get(index)) && index + 1 < lines.size()) {
        entry.append('\n').append(lines.get(++index));
      }
      Properties one = new Properties();
      try {
        one.load(new StringReader(entry.toString()));
      } catch (IOException | IllegalArgumentException e) {
        throw new InvalidPipeline(place + ": a backslash starts an escape here. Write it twice.");
      }
      // Quotes are part of a value in this format, and are never meant so.
      one.stringPropertyNames()
          .forEach(
              key ->
                  options.add(
                      new Option(
                          key, one.getProperty(key).replaceFirst("^\"([^\"]*)\"$", "$1"), place)));
    }
    return options;
  }

  private static boolean continues(String line) {
    int backslashes = 0;
    while (backslashes < line.length() && line.charAt(line.length() - 1 - backslashes) == '\\') {
      backslashes++;
    }
    return backslashes % 2 == 1 && !line.startsWith("#") && !line.startsWith("!");
  }
}
