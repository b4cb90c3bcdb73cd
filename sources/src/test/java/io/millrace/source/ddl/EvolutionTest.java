package io.millrace.source.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Column;
import io.millrace.model.ColumnType;
import io.millrace.model.LayoutHistory.Fill;
import io.millrace.source.Fixtures;
import io.millrace.source.TableSelection;
import io.millrace.source.catalog.SourceTable;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvolutionTest {
  private static final TableSelection ADOPTING =
      Fixtures.selection(List.of(), List.of("secret"), true);
  private static final SourceTable TABLE =
      Fixtures.table(
          Fixtures.definition(
              "t",
              List.of(
                  Fixtures.column("id", "int", false),
                  new Column("a", new ColumnType("varchar(9)", "utf8mb4"), true, null),
                  Fixtures.column("n", "int unsigned", true),
                  Fixtures.column("secret", "decimal(5,2)", true)),
              List.of("id"),
              false),
          ADOPTING);

  private static Evolution.Outcome alter(SourceTable table, String changes) {
    Ddl.Alter alter = (Ddl.Alter) DdlReader.read("/* app */ ALTER TABLE `db`.t " + changes);
    return Evolution.apply(table, alter.changes(), ADOPTING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "add index (a), add unique key u (n), drop index other, rename key x to y",
        "comment = 'drop column a', algorithm = inplace, lock none, engine InnoDB auto_increment 5",
        "add constraint f foreign key (n) references p (id) on delete cascade",
        "alter column n set default 5, alter index i invisible",
        "add partition (partition p1 values less than (5), partition p2 values less than (9))",
        "reorganize partition p1, p2 into (partition p3 values less than (9))",
        "/*!80000 force */ -- drop a"
      })
  void someStatementsChangeNothing(String changes) {
    assertThat(alter(TABLE, changes).table()).isEqualTo(TABLE);
    assertThat(alter(TABLE, changes).recopy()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "modify a varchar(8)",
        "modify a char(9)",
        "modify a varchar(9) not null",
        "modify a varchar(9) charset latin1",
        "modify n int",
        "modify secret decimal(5,1)",
        "modify n int unsigned as (id + 1)",
        "add x int default (rand())",
        "add x datetime default current_timestamp",
        "add x timestamp default '2020-01-01 00:00:00'",
        "add x date not null",
        "add x decimal(3,1) default 1.25",
        "add x int default '1.5'",
        "add x varchar(5) default 'é'",
        "add x int auto_increment unique",
        "add x serial",
        "add x int primary key",
        "add x int zerofill",
        "drop primary key",
        "drop id",
        "rename column id to k",
        "drop a, add a int",
        "rename column a to n, rename column n to a",
        "drop partition p1, p2",
        "truncate partition all",
        "exchange partition p with table u",
        "reorganize partition p into (partition q values in (1))",
        "engine = MyISAM",
        "convert to character set latin1",
        "order by a",
        "/*!50100 drop partition p */",
        "drop nobody",
        "add x int after nobody",
        "add x enum('why?')",
        "rename to u"
      })
  void allElseIsRecopied(String changes) {
    assertThat(alter(TABLE, changes).recopy()).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      value = {
        "integer(11) unsigned default 7|int unsigned|7",
        "BOOL NOT NULL DEFAULT TRUE|tinyint(1)|1",
        "numeric default -3|decimal(10,0)|-3",
        "datetime(0)|datetime|",
        "bit(4) default 0b101|bit(4)|5",
        "char not null|char(1) charset utf8mb4|^^",
        "varchar(5) collate utf8_bin default 'it\\'s'|varchar(5) charset utf8mb3|it's",
        "enum('a''b', \"c \") not null comment 'x'|enum('a''b','c') charset utf8mb4|a'b",
        "json not null invisible|json|null"
      })
  void anAddedColumnHasItsTypeAndItsValueForOldRows(String definition, String type, String fill) {
    Evolution.Outcome outcome = alter(TABLE, "add column `new` " + definition + " after id");
    assertThat(outcome.recopy()).isEmpty();
    assertThat(outcome.table().selected()).containsExactly("id", "new", "a", "n");
    assertThat(outcome.table().selectedColumns().get(1).type()).hasToString(type);
    assertThat(outcome.table().added()).isEqualTo(Map.of("new", new Fill(fill)));
  }

  @Test
  void dropsAndRenamesUseTheOldNamesAndPositionsTheNew() {
    Evolution.Outcome outcome =
        alter(TABLE, "change a b text first, add c int after b, drop n, rename column secret to s");
    assertThat(outcome.recopy()).isEmpty();
    assertThat(outcome.table().definition().columnNames()).containsExactly("b", "c", "id", "s");
    assertThat(outcome.table().selected()).containsExactly("b", "c", "id");
    assertThat(outcome.table().layout("ks").history().formerNames())
        .isEqualTo(Map.of("b", List.of("a")));
    assertThat(outcome.table().dropped()).containsExactly("n");
  }

  @Property(seed = "4", tries = 200)
  void noChainOfRenamesLetsAnExcludedColumnOut(
      @ForAll @Size(max = 8) List<@IntRange(max = 17) Integer> steps) {
    SourceTable table = TABLE;
    for (int step : steps) {
      List<String> names = table.definition().columnNames();
      String from = names.get(1 + step % 3);
      String to = List.of("a", "n", "secret", "x", "y", "z").get(step / 3);
      String swap =
          names.contains(to) && !to.equals(from) ? ", rename column " + to + " to " + from : "";
      table = alter(table, "change " + from + " " + to + " strange_type" + swap).table();
      assertThat(table.selectedColumns())
          .noneMatch(column -> column.type().name().equals("decimal"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER 't'@'%' IDENTIFIED WITH 'x' AS 'hash'",
        "create definer = root trigger x before insert on t for each row set new.a = 1",
        "drop view t",
        ""
      })
  void otherStatementsConcernNoTable(String statement) {
    assertThat(DdlReader.read(statement)).isEqualTo(new Ddl.Unrelated());
  }
}
