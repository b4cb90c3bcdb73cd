package io.millrace.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testbed.Keyspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The JVM, MySQL and ClickHouse are each in another awkward time zone. */
class TypesIT extends Scenario {
  /** A type, what ClickHouse makes of it, and pairs of a MySQL literal and ClickHouse's text. */
  record Case(String mysql, String clickHouse, List<String> pairs) {
    Case(String mysql, String clickHouse, String... pairs) {
      this(mysql, clickHouse, List.of(pairs));
    }
  }

  private static final String NINES = "9".repeat(35) + "." + "9".repeat(30);
  private static final String TINY = "0." + "0".repeat(29) + "1";
  private static final String WIDE_SET =
      IntStream.rangeClosed(1, 64).mapToObj(n -> "'m" + n + "'").collect(joining(","));

  private static final List<Case> CASES =
      List.of(
          same("tinyint", "Int8", "-128", "127"),
          same("tinyint(1)", "Int8", "5", "-1"),
          same("tinyint unsigned", "UInt8", "0", "255"),
          same("smallint", "Int16", "-32768", "32767"),
          same("smallint unsigned", "UInt16", "65535"),
          same("mediumint", "Int32", "-8388608", "8388607"),
          same("mediumint unsigned", "UInt32", "16777215"),
          same("int", "Int32", "-2147483648", "2147483647"),
          same("int unsigned", "UInt32", "4294967295"),
          same("int(30) zerofill", "UInt32", "7", "4294967295"),
          same("bigint", "Int64", "-9223372036854775808", "9223372036854775807"),
          same("bigint unsigned", "UInt64", "18446744073709551615", "9223372036854775808"),
          same("decimal(65,30)", "Decimal(65, 30)", NINES, "-" + NINES, TINY, "-" + TINY, "0"),
          same("decimal(5,2)", "Decimal(5, 2)", "999.99", "-0.5", "0"),
          same("decimal(18,18)", "Decimal(18, 18)", "-0.999999999999999999", "0"),
          same("decimal(18,0)", "Decimal(18, 0)", "-999999999999999999", "1000000000"),
          same("decimal(30,4) zerofill", "Decimal(30, 4)", "1.5", "1000000000.0001"),
          same(
              "float",
              "Float32",
              "16777215",
              "-1.1754944e-38",
              "1e-45",
              "3.4028233e38",
              "0.1",
              "0"),
          same("float(10,2)", "Float32", "1.14", "-7"),
          same("double", "Float64", "1.7976931348623157e308", "5e-324", "-0.1", "1e21"),
          same("double(10,2)", "Float64", "1.14", "-1.14", "99999999.99", "0"),
          new Case("bit(1)", "UInt64", "b'1'", "1", "b'0'", "0"),
          new Case("bit(13)", "UInt64", "4097", "4097"),
          same("bit(64)", "UInt64", "18446744073709551615", "1"),
          same("year", "UInt16", "0", "1901", "2155"),
          new Case(
              "time(6)",
              "Int64",
              "'-838:59:59'",
              "-3020399000000",
              "'838:59:59'",
              "3020399000000",
              "'-00:00:00.000001'",
              "-1",
              "'-01:00:00.5'",
              "-3600500000"),
          new Case("time(1)", "Int64", "'-00:00:00.1'", "-100000", "'-10:00:01.9'", "-36001900000"),
          new Case(
              "time(3)", "Int64", "'-00:00:00.001'", "-1000", "'100:00:00.12'", "360000120000"),
          new Case("time", "Int64", "'-25:00:00'", "-90000000000", "'00:00:00'", "0"),
          quoted("date", "Date32", "1900-01-01", "2299-12-31", "1969-12-31", "2024-02-29"),
          quoted("char(5)", "String", "a", "", "ü€"),
          quoted("varchar(20) charset utf8mb4", "String", "😀 ", " ", "NULL"),
          quoted("varchar(20) collate utf8mb4_bin", "String", "Ä😀"),
          new Case("char(4) collate utf8mb4_bin", "String", "'ab'", "ab"),
          quoted("mediumtext charset utf8mb4", "String", "é".repeat(300)),
          quoted("varchar(20) charset latin1", "String", "café €", "plain"),
          quoted("char(5) charset latin1 collate latin1_bin", "String", "ÿ"),
          quoted("text charset sjis", "String", "日本語ソ表"),
          quoted("varchar(9) charset utf16", "String", "a😀"),
          quoted("char(9) charset utf32", "String", "a😀"),
          quoted("char(9) charset ucs2", "String", "aĀ", "†"),
          new Case("binary(4)", "String", "x'ff00'", "FF000000", "x''", "00000000"),
          new Case("varbinary(4)", "String", "x'00ff20'", "00FF20", "x''", ""),
          new Case("longblob", "String", "x'c328'", "C328"),
          new Case(
              "enum('a','it''s','é','1','b\\\\c') charset latin1",
              "LowCardinality(String)",
              "'it''s'",
              "it's",
              "'é'",
              "é",
              "4",
              "1",
              "5",
              "b\\c"),
          quoted("enum('x','X','日') collate utf8mb4_bin", "LowCardinality(String)", "X", "日"),
          quoted("enum('x','日') charset utf16", "LowCardinality(String)", "x", "日"),
          quoted("set('a','é','c') charset latin1", "String", "a,c", "", "é"),
          quoted("set(" + WIDE_SET + ")", "String", "m1,m64", "m63"),
          new Case(
              "json",
              "String",
              "'{\"bb\": [1, 2.5, {\"z\": null, \"aa\": true}], \"c\": \"é😀\\\\n\\\\\"\", \"\": {}}'",
              "{\"\": {}, \"c\": \"é😀\\n\\\"\", \"bb\": [1, 2.5, {\"z\": null, \"aa\": true}]}",
              "'[18446744073709551615, -9223372036854775808, 1.0, 1e100, 1e-7, 1e15, -0.0]'",
              "[18446744073709551615, -9223372036854775808, 1.0, 1e100, 0.0000001, 1e15, -0.0]",
              "json_array(1.50, -0.05, 0.00, date '2020-01-02', timestamp '2020-01-02 03:04:05')",
              "[1.50, -0.05, 0.00, \"2020-01-02\", \"2020-01-02 03:04:05.000000\"]",
              "'null'",
              "null",
              "'\"\"'",
              "\"\"",
              "'[]'",
              "[]"),
          new Case(
              "geometry",
              "String",
              "st_geomfromtext('POINT(1 2)', 3857)",
              "110F00000101000000000000000000F03F0000000000000040"));

  TypesIT() {
    super(Keyspace.UNSHARDED);
  }

  @Test
  void everyTypeArrivesExactlyFromCopyAndBinlog() throws Exception {
    List<Case> cases = new ArrayList<>(CASES);
    for (int digits = 0; digits <= 6; digits++) {
      String nines = digits == 0 ? "" : "." + "9".repeat(digits);
      String one = digits == 0 ? "" : "." + "0".repeat(digits - 1) + "1";
      String type = "DateTime64(" + digits + ", 'UTC')";
      cases.add(
          quoted(
              "datetime(" + digits + ")",
              type,
              "1000-01-01 00:00:00" + one,
              "9999-12-31 23:59:59" + nines,
              "1969-12-31 23:59:59" + one,
              "0001-01-01 00:00:00" + one,
              "2024-09-29 03:00:00" + nines));
      cases.add(
          new Case(
              "timestamp(" + digits + ")",
              type,
              "'1970-01-01 05:45:01" + one + "'",
              "1970-01-01 00:00:01" + one,
              "'2038-01-19 08:59:07" + nines + "'",
              "2038-01-19 03:14:07" + nines));
    }
    int rows = 7;
    sql(
        "create table t (id int primary key, "
            + each(cases, (c, i) -> "c" + i + " " + c.mysql + " null")
            + ")");
    for (int offset : List.of(0, 100)) {
      for (int row = 0; row < rows; row++) {
        int at = 2 * row;
        sql(
            "insert into t values (%s, %s)"
                .formatted(
                    offset + row,
                    each(cases, (c, i) -> at < c.pairs.size() ? c.pairs.get(at) : "null")));
      }
      run(0);
    }

    List<String> wrong = new ArrayList<>();
    for (int index = 0; index < cases.size(); index++) {
      Case c = cases.get(index);
      String shown = c.mysql.matches(".*(binary|blob|geometry).*") ? "hex(c%s)" : "toString(c%s)";
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 2 * rows; row++) {
        int at = 2 * (row % rows) + 1;
        expected.add(at < c.pairs.size() ? "=" + c.pairs.get(at) : "\\N");
      }
      List<String> found =
          target(
              "SELECT concat('=', "
                  + shown.formatted(index)
                  + ") FROM $.t FINAL ORDER BY id FORMAT TSVRaw");
      if (!found.equals(expected)) {
        wrong.add(c.mysql + ": " + found + " instead of " + expected);
      }
      assertThat(target("SELECT toTypeName(c" + index + ") FROM $.t LIMIT 1 FORMAT TSVRaw"))
          .containsExactly(
              c.clickHouse.startsWith("Low")
                  ? "LowCardinality(Nullable(String))"
                  : "Nullable(" + c.clickHouse + ")");
    }
    assertThat(wrong).isEmpty();
    assertThat(verify(0)).contains("t: no difference in 14 rows");
  }

  @Test
  void randomNumbersAndJsonAreTheSameFromCopyAndBinlog() throws Exception {
    sql("create table t (id int primary key, f float, d double, r double(20,6), j json)");
    Random random = new Random(7);
    fill(
        "t",
        3000,
        id -> {
          float f = Float.intBitsToFloat(random.nextInt() & 0xFF7FFFFF);
          double d = random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30);
          double round = random.nextInt(1000) * Math.pow(10, random.nextInt(50) - 25);
          String key = "k\\\\t\\\\u0001é\\\\\\\\".repeat(random.nextInt(2)) + "x".repeat(id % 9);
          return "%s, %s, %s, %s, '{\"%s\": [%s, %s], \"abcde\": \"\\\\u007f\\\\u001f/\"}'"
              .formatted(id, (double) f, d, random.nextDouble() * 1e6, key, d, round);
        });
    sql("insert into t values (0, -0e0, -0e0, 0, null)");
    runAndVerify();
    sql("insert into t select id + 10000, f, d, r, j from t");
    runAndVerify();
    assertThat(
            target(
                "SELECT count() FROM (SELECT DISTINCT id % 10000, toString(f), d, r, j FROM $.t FINAL)"))
        .containsExactly("3001");
  }

  @Test
  void everyCharacterSetArrivesAsMySqlConvertsIt() throws Exception {
    List<String> charsets =
        mysql("select character_set_name from information_schema.character_sets").stream()
            .filter(name -> !name.equals("binary"))
            .toList();
    StringBuilder text = new StringBuilder("[\\\\]{|}~😀");
    for (int code = 0xA0; code < 0xFFF0; code += code < 0x600 ? 1 : 53) {
      text.append(Character.isSurrogate((char) code) ? 'x' : (char) code);
    }
    sql(
        "create table t (id int primary key"
            + charsets.stream().map(c -> ", c_" + c + " text charset " + c).collect(joining())
            + ")");
    String values =
        charsets.stream().map(c -> ", convert('" + text + "' using " + c + ")").collect(joining());
    sql(
        "insert into t values (1" + values + ")",
        "insert into t (id, c_latin1) values (3, x'818d')");
    run(0);
    sql("insert into t values (2" + values + ")");
    runAndVerify();
    assertThat(charsets).hasSizeGreaterThan(35);
    assertThat(
            target(
                "SELECT position(c_koi8r, 'АБВГ') > 0, position(c_gb18030, '😀') > 0 FROM $.t FINAL WHERE id < 3"))
        .containsExactly("1|1", "1|1");
    assertThat(target("SELECT hex(c_latin1) FROM $.t WHERE id = 3")).containsExactly("C281C28D");
  }

  @Test
  void nullIsNotTheDefault() throws Exception {
    sql(
        "create table t (id int primary key, n int default 7, s varchar(5) default 'x',"
            + " twice int as (n * 2) virtual, hidden int invisible default 9)",
        "insert into t (id, n, s) values (1, null, null), (2, default, default), (3, 0, '')");
    run(0);
    sql("insert into t (id, n, s) select id + 3, n, s from t");
    runAndVerify();
    List<String> expected = List.of("\\N|\\N|\\N|9", "7|x|14|9", "0||0|9");
    String query = "SELECT n, s, twice, hidden FROM $.t FINAL WHERE id %s ORDER BY id";
    assertThat(target(query.formatted("<= 3"))).isEqualTo(expected);
    assertThat(target(query.formatted("> 3"))).isEqualTo(expected);
  }

  @Test
  void labelsThatTheBinlogHidesArriveRightOrAreRefused() throws Exception {
    sql(
        "create table t (id int primary key, mood enum('ok😀','why?'), tags set('🍎','b'),"
            + " twins enum('😀','😢')) charset utf8mb4 collate utf8mb4_bin",
        "insert into t values (1, 'ok😀', '🍎,b', '😢')");
    assertThat(run(1))
        .contains("t.mood has the labels [ok?, why?]", "t.twins has labels that the binlog")
        .contains("mood: {labels: [\"ok?\", \"why?\"]}");

    String settings =
        """
        tables:
          - name: t
            exclude-columns: [twins]
            column-settings:
              mood: {labels: ["%s", "why?"]}
              tags: {labels: [🍎, b]}
        """;
    pipeline(settings.formatted("ok?"));
    assertThat(run(1)).contains("t.mood holds 'ok😀', which is not among its 'labels'");

    pipeline(settings.formatted("ok😀"));
    run(0);
    sql("insert into t values (2, 'ok😀', '🍎,b', null), (3, 'why?', '', null)");
    runAndVerify();
    assertThat(target("SELECT mood, tags FROM $.t FINAL ORDER BY id"))
        .containsExactly("ok😀|🍎,b", "ok😀|🍎,b", "why?|");
  }

  @Test
  void anInvalidDateStopsTheJobUntilAPolicyIsSet() throws Exception {
    sql("create table t (id int primary key, born date not null)");
    run(0);
    sql("insert into t values (1, '2000-01-01'), (42, '9999-12-31')");
    String stopped = run(1);
    assertThat(stopped).contains("Column t.born holds 9999-12-31 in the row with id=42");

    pipeline(pasteOf(stopped));
    assertThat(runAndVerify()).contains("[date-replaced] Column t.born").doesNotContain("anew");
    assertThat(target("SELECT id, born FROM $.t FINAL ORDER BY id"))
        .containsExactly("1|2000-01-01", "42|\\N");
  }

  @Test
  void policiesApplyPerPipelineAndPerColumn() throws Exception {
    String insert =
        "set sql_mode = 'ALLOW_INVALID_DATES'; insert into t values"
            + " (%s, '0000-00-00', '0000-00-00', '0000-00-00', '0000-00-00', '0000-00-00', '1000-01-01'),"
            + " (%s, '9999-12-31', '2023-02-30 01:02:03.5', '2020-01-01 05:45:00', '2020-00-10', '2020-02-31', '9999-12-31')";
    sql(
        "create table t (id int primary key, d date not null, dt datetime(1), ts timestamp null,"
            + " nulled datetime not null, text date, wide date)");
    sinkExtra = "on-invalid-date: clamp";
    pipeline(
        """
        tables:
          - name: t
            column-settings:
              nulled: {on-invalid-date: null}
              text: {type: String}
              wide: {type: DateTime64}
        """);
    bypass(insert.formatted(1, 2));
    run(0);
    bypass(insert.formatted(3, 4));
    runAndVerify();
    String zero =
        "1900-01-01|0001-01-01 00:00:00.0|1970-01-01 00:00:00|\\N|0000-00-00|1000-01-01 00:00:00";
    String odd =
        "2299-12-31|2023-02-28 01:02:03.5|2020-01-01 00:00:00|\\N|2020-02-31|9999-12-31 00:00:00";
    assertThat(target("SELECT d, dt, ts, nulled, text, wide FROM $.t FINAL ORDER BY id"))
        .containsExactly(zero, odd, zero, odd);
  }

  @Test
  void unusualNamesWork() throws Exception {
    String table = "`order.it's \\ größe`";
    sql(
        "create table "
            + table
            + " (`select` int, `a.b` varchar(9), `x``y` float, `日本 語` date,"
            + " `q'\"\\` int, `{p:String}` int, primary key (`select`, `a.b`))",
        "insert into " + table + " values (1, 'k', 1.5, '2020-01-01', 5, 6)");
    pipeline(
        "tables:\n  - name: 'order.it''s \\ größe'\n    order-by: [日本 語]\n    final-view: true");
    run(0);
    sql("update " + table + " set `日本 語` = '2021-01-01', `x``y` = 2.5");
    runAndVerify();
    forgetState();
    runAndVerify();
    assertThat(target("SELECT * FROM $.`order.it's \\\\ größe_final` FORMAT TSVRawWithNames"))
        .containsExactly("select|a.b|x`y|日本 語|q'\"\\|{p:String}", "1|k|2.5|2021-01-01|5|6");
  }

  @Test
  void aBacktickInATableNameIsRefusedBecauseVitessCannotStreamAtAll() throws Exception {
    sql("create table t (id int primary key)", "create table `a``b` (id int primary key)");
    pipeline("tables: [t]");
    assertThat(run(1)).contains("Table a`b has a backtick in its name");
  }

  private static Case same(String mysql, String clickHouse, String... values) {
    return withQuotes("", mysql, clickHouse, values);
  }

  private static Case quoted(String mysql, String clickHouse, String... values) {
    return withQuotes("'", mysql, clickHouse, values);
  }

  private static Case withQuotes(String quote, String mysql, String clickHouse, String... values) {
    List<String> pairs = new ArrayList<>();
    for (String value : values) {
      pairs.addAll(List.of(quote + value + quote, value));
    }
    return new Case(mysql, clickHouse, pairs);
  }

  private static String each(List<Case> cases, BiFunction<Case, Integer, String> item) {
    return IntStream.range(0, cases.size())
        .mapToObj(index -> item.apply(cases.get(index), index))
        .collect(joining(", "));
  }
}
