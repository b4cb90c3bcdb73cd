package io.millrace.benchmark.data;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A column, with its value in row {@code n} and its text in both databases.
 *
 * @param name the same in MySQL and ClickHouse
 */
public record Field(String name, Kind kind) {
  /** A row's id is this plus its number. Pass k of a replay adds k times as much again. */
  public static final long IDS_PER_PASS = 100_000_000;

  private static final List<Kind> ORDER =
      List.of(
          Kind.REFERENCE,
          Kind.QUANTITY,
          Kind.MONEY,
          Kind.EMAIL,
          Kind.STATUS,
          Kind.MOMENT,
          Kind.REAL,
          Kind.NOTE,
          Kind.QUANTITY,
          Kind.MOMENT,
          Kind.REFERENCE);

  /** Values are SQL over {@code n} that both databases compute alike. */
  public enum Kind {
    ID("bigint not null primary key", "Int64", "n + " + IDS_PER_PASS),
    REFERENCE("bigint not null", "Int64", "n * 2654435761 % 1000000007"),
    QUANTITY("int not null", "Int32", "n * 31 % 1000"),
    MONEY("decimal(12,2) not null", "Decimal(12, 2)", "n * 7919 % 1000000 / 4"),
    REAL("double not null", "Float64", "n * 104729 % 1000000 / 16"),
    EMAIL("varchar(40) not null", "String", "concat('user', n * 7919 % 1000003, '@example.com')"),
    STATUS(
        "varchar(10) not null",
        "String",
        "case n % 3 when 0 then 'open' when 1 then 'paid' else 'shipped' end"),
    NOTE(
        "varchar(40)",
        "Nullable(String)",
        "case when n % 4 > 0 then concat('parcel ', n * 2654435761 % 4294967291, ' at the door') end"),
    MOMENT("datetime(3) not null", "DateTime64(3, 'UTC')", "n * 1013");

    private final String mysql;
    private final String clickHouse;
    private final String value;

    Kind(String mysql, String clickHouse, String value) {
      this.mysql = mysql;
      this.clickHouse = clickHouse;
      this.value = value;
    }
  }

  /** An id, and then the columns of an order, as often as it takes. */
  public static List<Field> first(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                i == 0
                    ? new Field("id", Kind.ID)
                    : new Field("c" + i, ORDER.get((i - 1) % ORDER.size())))
        .toList();
  }

  public String mysqlType() {
    return kind.mysql;
  }

  public String clickHouseType() {
    return kind.clickHouse;
  }

  public String mysqlValue() {
    return kind == Kind.MOMENT
        ? "'2025-01-01' + interval " + value() + " * 1000 microsecond"
        : value();
  }

  public String clickHouseValue() {
    return kind == Kind.MOMENT
        ? "fromUnixTimestamp64Milli(toInt64(1735689600000 + " + value() + "), 'UTC')"
        : "CAST(" + value() + " AS " + kind.clickHouse + ")";
  }

  /** As MySQL prints it. */
  String clickHouseText(String prefix) {
    String column = "`" + prefix + name + "`";
    return kind == Kind.MONEY
        ? "toDecimalString(" + column + ", 2)"
        : "ifNull(toString(" + column + "), '~')";
  }

  String mysqlText() {
    return "ifnull(" + name + ", '~')";
  }

  /** Columns of one kind must differ, or a swap would pass and compression would flatter. */
  private String value() {
    return kind == Kind.ID
        ? kind.value
        : kind.value.replaceAll("\\bn\\b", "(n + " + name.substring(1) + "000003)");
  }
}
