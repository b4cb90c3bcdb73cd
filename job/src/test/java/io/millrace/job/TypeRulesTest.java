package io.millrace.job;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a column can hold what feeds it. */
class TypeRulesTest extends Offline {
  private static final String SCHEMALESS = "value.converter.schemas.enable=false\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "bigint not null; Int32; warning column-type",
        "bigint not null; UInt64; ",
        "int unsigned not null; Int32; warning column-type",
        "bigint unsigned not null; Int64; warning column-type",
        "decimal(12,4) not null; Decimal(12, 2); warning column-type",
        "decimal(12,4) not null; Decimal64(4); ",
        "double not null; Float32; warning column-type",
        "varchar(9) not null; Int64; warning column-type",
        "enum('a','b') not null; Enum8('a' = 1); warning column-type",
        "double not null; Date; error column-type",
        "binary(16) not null; UUID; error column-type|bytes",
        "binary(16) not null; FixedString(16); ",
        "char(36) not null; UUID; ",
        "char(8) not null; UUID; error column-type",
        "bigint not null; UUID; error column-type",
        "char(36) not null; FixedString(2); warning column-type|char(36)",
        "char(2) not null; FixedString(2); ",
        "text not null; FixedString(200); warning column-type|every text",
        "json not null; Array(String); error column-type|JSONExtract",
        "varchar(9) not null; Map(String, String); error column-type",
        "int; Int32; warning column-nullability|stops the writing",
        "int; Nullable(Int32) DEFAULT 3; warning column-nullability|becomes 3",
        "int; Int32 NULL; ",
        "datetime(3) not null; DateTime64(3); ",
        "datetime(6) not null; DateTime64(3); warning time-unit|DateTime64(6)",
        "datetime not null; DateTime; error time-unit|no value fits",
        "datetime not null; Int32; warning column-type",
        "date not null; Date32; ",
        "date not null; DateTime64(3); warning time-unit|Date32",
        "bit(1) not null; UInt8; error sink-column-not-captured|include.unknown.datatypes"
      })
  void typesAreCompared(String mysql, String clickHouse, String expected) throws Exception {
    source += UNWRAP;
    migration = "create table t (id int primary key, x " + mysql + ");";
    expect(
        findings(table("id Int32, __deleted Bool, x " + clickHouse)),
        expected == null ? new String[0] : new String[] {expected});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "bytes; UUID; error column-type|Base64",
        "bytes; FixedString(16); error column-type|Base64|24 bytes",
        "bytes; FixedString(24); ",
        "base64; FixedString(16); error column-type|24 bytes",
        "hex; FixedString(16); error column-type|32 bytes",
        "hex; FixedString(32); "
      })
  void bytesThatTravelAsTextAreLonger(String mode, String clickHouse, String expected)
      throws Exception {
    source += UNWRAP + "binary.handling.mode=" + mode;
    sink += SCHEMALESS;
    migration = "create table t (id int primary key, x binary(16) not null);";
    expect(
        findings(table("id Int32, __deleted Bool, x " + clickHouse)),
        expected == null ? new String[0] : new String[] {expected});
  }

  @Test
  void aTimeBeyondTheYear9999IsAnErrorWhereItWouldStopTheJob() throws Exception {
    source += UNWRAP;
    migration = "create table t (id int primary key, x datetime(6) not null);";
    expect(
        findingsAfterImport(table("id Int32, __deleted Bool, x DateTime64(3)")),
        "error time-unit|no value fits");
  }

  @Test
  void aDefaultThatMillraceCannotAskForIsNamed() throws Exception {
    sink += FLATTEN + SCHEMALESS;
    String target = table("op String, `before.id` Int32, `after.x` Nullable(Int32) DEFAULT 7");
    expect(findings(target));
    expect(findingsAfterImport(target), "warning column-nullability|after.x|NULL|delete");
  }
}
