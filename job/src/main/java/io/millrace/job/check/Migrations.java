package io.millrace.job.check;

import io.millrace.check.schema.Script;
import io.millrace.job.config.InvalidPipeline;
import io.millrace.job.config.TextFile;
import io.millrace.model.Place;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the SQL files of a folder of migrations, puts them in order, and leaves out their down
 * halves.
 */
final class Migrations {
  static final int MAX_FILE_BYTES = 16 << 20;
  private static final int MAX_ENTRIES = 50_000;

  /** Those of golang-migrate, sqlx, Diesel, Flyway and Sqitch, and folders that are named so. */
  private static final Pattern DOWN_FILE =
      Pattern.compile(
          "(?i)(.*/)?((.*\\.)?(down|undo|rollback|revert)\\.sql|U\\d[\\d._]*__.*|(down|undo|rollbacks?|revert|verify)/.*)");

  /** As 2_add_cool_down.sql shows, such a name is a down half only beside an up half. */
  private static final Pattern MAYBE_DOWN_FILE =
      Pattern.compile("(?i)(.*?)[_-]+(?:down|undo|rollback|revert)\\.sql");

  /** In Liquibase it ends the statement before it, which needs no semicolon. */
  private static final Pattern CHANGESET = Pattern.compile("(?i)^\\s*--\\s*changeset\\s+\\S+:");

  /** Those of goose, dbmate, sql-migrate, MyBatis, Play and tern. */
  private static final Pattern HALF =
      Pattern.compile(
          "(?i)\\s*(?:#\\s*)?-{2,}\\s*(?:(?:\\+\\s*goose|\\+\\s*migrate|migrate\\s*:|!)\\s*(up|down)s?\\b.*|//\\s*@undo.*|create above / drop below.*)");

  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private Migrations() {}

  /** Each path is a folder or one file. */
  static List<Script> read(List<Path> paths) {
    List<Script> scripts = new ArrayList<>();
    for (Path path : paths) {
      List<Path> files =
          Files.isDirectory(path)
              ? inOrder(namesIn(path)).stream().map(path::resolve).toList()
              : List.of(path);
      if (files.isEmpty()) {
        throw new InvalidPipeline(
            path + ": this folder has no .sql file. Name the folder of the migrations.");
      }
      files.forEach(
          file ->
              scripts.add(
                  upHalf(file.toString(), TextFile.read(file, MAX_FILE_BYTES, "a file of SQL"))));
    }
    return scripts;
  }

  /** Of these paths within a folder, those that migrate upwards. */
  static List<String> inOrder(Collection<String> names) {
    return names.stream()
        .filter(
            name ->
                name.toLowerCase(Locale.ROOT).endsWith(".sql")
                    && !DOWN_FILE.matcher(name).matches()
                    && !hasUpHalf(name, names)
                    && !name.matches("(.*/)?\\..*"))
        .sorted(Comparator.comparing(Migrations::sortKey).thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  private static boolean hasUpHalf(String name, Collection<String> names) {
    Matcher down = MAYBE_DOWN_FILE.matcher(name);
    if (!down.matches()) {
      return false;
    }
    String stem = down.group(1);
    String number = stem.replaceFirst("^((?:.*/)?[Vv]?\\d[\\d._-]*?)[_-]+[^\\d_/-][^/]*$", "$1");
    // Beside a bare number, any other file of that number is the up half.
    String rest = stem.matches("(.*/)?[Vv]?[\\d._-]+") ? "([_-]+[^\\d/][^/]*)?" : "";
    Pattern up =
        Pattern.compile(
            "(?i)(%s%s|%s([._-][^/]*)?[._-]up)\\.sql"
                .formatted(Pattern.quote(stem), rest, Pattern.quote(number)));
    return names.stream()
        .anyMatch(
            other ->
                other.startsWith(number) && !other.equals(name) && up.matcher(other).matches());
  }

  /** The down half becomes empty lines, so that all others keep their numbers. */
  static Script upHalf(String name, String text) {
    StringBuilder up = new StringBuilder();
    boolean down = false;
    for (String line : text.split("\n", -1)) {
      Matcher half = HALF.matcher(line);
      if (half.matches()) {
        down = !"up".equalsIgnoreCase(half.group(1));
      }
      up.append(CHANGESET.matcher(line).find() ? ";" : "");
      up.append(down || half.matches() || line.stripLeading().startsWith("```") ? "" : line)
          .append('\n');
    }
    return new Script(new Place(name, 1), up.toString());
  }

  /**
   * Numbers sort by value, Flyway's V1 before its V1.1 and V1_1, and its repeatable scripts last.
   */
  private static String sortKey(String name) {
    String plain =
        name.toLowerCase(Locale.ROOT)
            .replaceFirst("(^|/)r__", "$1~")
            .replaceAll("(?<=\\d)(__|[_-](?=\\D)|\\.(?=\\D))", " ")
            .replaceAll("(?<=\\d)_(?=\\d)", ".");
    return NUMBER
        .matcher(plain)
        .replaceAll(
            number -> "0".repeat(Math.max(0, 30 - number.group().length())) + number.group());
  }

  private static List<String> namesIn(Path folder) {
    try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> entries = walk.limit(MAX_ENTRIES + 1).toList();
      if (entries.size() > MAX_ENTRIES) {
        throw new InvalidPipeline(
            folder
                + ": this folder has more than "
                + MAX_ENTRIES
                + " entries. Name the folder of the migrations.");
      }
      return entries.stream()
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString().replace(File.separatorChar, '/'))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new InvalidPipeline(folder + ": it cannot be read (" + e.getMessage() + ").");
    }
  }
}
