package io.millrace.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.source.Fixtures;
import io.millrace.source.SourceSettings;
import io.millrace.source.TabletType;
import io.millrace.source.VitessSource;
import io.millrace.source.catalog.ShardCatalog.LiveTable;
import io.millrace.source.catalog.SourceTable;
import io.millrace.source.split.StorageId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaFollowerTest {
  private static final SourceTable TABLE = Fixtures.table("t");
  private static final String SHADOW = "_vt_vrp_" + "a".repeat(32) + "_20260101000000_";
  private static final String CUT_OVER =
      "RENAME TABLE `t` TO `_vt_hld_x`, `%1$s` TO `t`, `_vt_hld_x` TO `%1$s`".formatted(SHADOW);

  private static SourceSettings settings(boolean propagates) {
    return VitessSource.builder("vtgate.invalid:1", "shop")
        .propagateNewColumns(propagates)
        .build()
        .settings();
  }

  private static SchemaFollower follower(boolean propagates, Map<String, List<String>> shadows) {
    return new SchemaFollower(
        settings(propagates),
        "0",
        Map.of("t", new TableUpdate(TABLE, new StorageId("a 1", null), null)),
        shadows);
  }

  private static String filterOf(SchemaFollower follower) {
    List<SourceTable> tables = List.of(follower.tables().get("t").table());
    return Requests.binlog(settings(true), TabletType.PRIMARY, "0", Fixtures.position(1), tables)
        .getFilter()
        .getRules(0)
        .getFilter();
  }

  @Test
  void theFilterNamesANewColumnOnlyFromItsDdlOn() {
    SchemaFollower follower = follower(true, Map.of());
    assertThat(filterOf(follower)).isEqualTo("select `id`, `note` from `t`");
    follower.onDdl("alter table t add column c_new int");
    assertThat(follower.mustEnd()).isTrue();
    assertThat(filterOf(follower)).isEqualTo("select `id`, `note`, `c_new` from `t`");
  }

  @Test
  void theFilterStaysIfTheColumnIsNotAdoptedOrTheStatementNotUnderstood() {
    SchemaFollower off = follower(false, Map.of());
    off.onDdl("alter table t add column c_new int");
    assertThat(filterOf(off)).isEqualTo("select `id`, `note` from `t`");
    assertThat(off.tables().get("t").stale()).isNull();

    SchemaFollower puzzled = follower(true, Map.of());
    puzzled.onDdl("alter table t add column c_new hologram");
    assertThat(filterOf(puzzled)).isEqualTo("select `id`, `note` from `t`");
    assertThat(puzzled.tables().get("t").stale()).contains("not followed in place");
  }

  @Test
  void anOnlineDdlAppliesAtItsCutOverAlsoAfterARestore() {
    SchemaFollower before = follower(true, Map.of());
    before.onDdl("create table " + SHADOW + " (id bigint)");
    before.onDdl("alter table " + SHADOW + " change note memo text");
    assertThat(before.mustEnd()).isFalse();

    SchemaFollower after = follower(true, before.shadows());
    after.onDdl(CUT_OVER);
    assertThat(filterOf(after)).isEqualTo("select `id`, `memo` from `t`");
    assertThat(after.tables().get("t").stale()).isNull();

    after.onDdl(CUT_OVER);
    assertThat(after.tables().get("t").stale())
        .as("a revert has no text")
        .contains("renamed to it");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rename column note to memo",
        "change NOTE memo text",
        "add seen datetime on update current_timestamp"
      })
  void anOnlineDdlThatLeavesOtherValuesThanAnAlterIsRecopied(String change) {
    SchemaFollower follower = follower(true, Map.of(SHADOW, List.of()));
    follower.onDdl("alter table " + SHADOW + " " + change);
    follower.onDdl(CUT_OVER);
    assertThat(follower.tables().get("t").stale()).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table p exchange partition p0 with table t without validation",
        "rename table t to old.t, staging.t to t",
        "alter table t modify id bigint not null auto_increment"
      })
  void theseReplaceItsRows(String statement) {
    SchemaFollower follower = follower(true, Map.of());
    follower.onDdl(statement);
    assertThat(follower.tables().get("t").stale()).isNotNull();
  }

  @Test
  void aNewStorageIdCountsOnlyAfterAnEventWithoutText() {
    Map<String, LiveTable> live = Map.of("t", new LiveTable(TABLE.definition(), "", ""));
    SchemaFollower follower = follower(true, Map.of());
    follower.onDdl("alter table t force");
    follower.compare(live, Map.of("t", "a 2"), () -> 0);
    follower.onOther(new StorageId.Doubt(100, 100));
    follower.compare(live, Map.of("t", "a 2"), () -> 0);
    assertThat(follower.mustEnd()).isFalse();

    follower.onOther(new StorageId.Doubt(200, 200));
    follower.onDdl("alter table t add index (note(5))");
    follower.compare(live, Map.of("t", "a 3"), () -> 200);
    assertThat(follower.tables().get("t").stale()).contains("storage was replaced");
  }

  @ParameterizedTest
  @CsvSource({"98,102,false", "60,100,true", "100,140,true"})
  void onlyEventsAtTheMomentOfAFailoverOrAReshardAreVitesssOwn(
      long first, long last, boolean recopies) {
    SchemaFollower failedOver = follower(true, Map.of());
    SchemaFollower resharded = follower(true, Map.of());
    for (SchemaFollower follower : List.of(failedOver, resharded)) {
      follower.onOther(new StorageId.Doubt(first, first));
      follower.onOther(new StorageId.Doubt(last, last));
    }
    failedOver.compare(
        Map.of("t", new LiveTable(TABLE.definition(), "", "")), Map.of("t", "b 1"), () -> 100);
    resharded.onReshard(100);
    assertThat(List.of(failedOver.mustEnd(), resharded.mustEnd())).containsOnly(recopies);
  }
}
