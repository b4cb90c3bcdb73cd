package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest extends Offline {
  private static final String BARE = table("id Int32, x Int32, __deleted String");
  private static final String DOTTED =
      table("op String, `after.id` Int32, `before.id` Int32, `after.x` Int32, `before.x` Int32");

  @Test
  void bareColumnsFacingAFlattenedEnvelopeAreOneError() throws Exception {
    sink += FLATTEN;
    expect(
        findings(table("id Int32, x Int32, op String, `source.ts_ms` Int64")),
        "error sink-column-flattened|id, x.|'f' (Flatten$Value)|`after.id`|ExtractNewRecordState");
    expect(findings(DOTTED));
    sink += "transforms.f.delimiter=_\n";
    expect(findings(DOTTED.replace('.', '_')));
    expect(
        findings(table("op String, after_id Int32, before_id Int32, `after.x` Int32")),
        "warning sink-column-unknown|Did you mean 'after_x'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "value.converter.schemas.enable=false"})
  void aFlattenedColumnThatIsNotCapturedIsExactlyTwoErrors(String converter) throws Exception {
    source += "column.include.list=ks.t.id\n";
    sink += FLATTEN + converter;
    expect(
        findings(DOTTED),
        "error sink-column-not-captured|after.x|add ks.t.x to 'column.include.list'",
        "error sink-column-not-captured|before.x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        UNWRAP,
        "transforms=u\ntransforms.u.type=io.debezium.transforms.UnwrapFromEnvelope\ntransforms.u.delete.handling.mode=rewrite"
      })
  void flattenAfterAnUnwrapIsClean(String unwrap) throws Exception {
    source += unwrap;
    sink += FLATTEN;
    expect(findings(BARE));
  }

  @Test
  void aBareEnvelopeIsAnErrorOnlyWhereTheSinkIsKnown() throws Exception {
    String bare = table("id Int32, x Int32");
    expect(findings(bare), "error sink-column-nested|id, x");
    sink = CLICKHOUSE + "debeziumCDCEnabled=true";
    expect(
        findings(table("id Int32, x Int32, is_deleted UInt8, _version UInt64")),
        "warning option-no-effect|_version is always 0");
    sink = "connector.class=com.acme.Sink\ntopics=p.ks.t";
    expect(findings(bare));
    sink = null;
    expect(findings(bare));
    source += "after.state.only=true";
    sink = CLICKHOUSE;
    expect(findings(bare), "warning deletes-lost|after.state.only");
  }

  @Test
  void anUnwrapWithoutSchemasDoesNothing() throws Exception {
    sink +=
        UNWRAP
            + "value.converter=org.apache.kafka.connect.json.JsonConverter\nvalue.converter.schemas.enable=false";
    expect(
        findings(table("id Int32")),
        "error sink-column-nested",
        "warning option-no-effect|move it to the source's");
  }

  @Test
  void anUnknownTransformGivesNoGuessedError() throws Exception {
    source +=
        "column.exclude.list=.*\\\\.x\ntransforms=a,k\ntransforms.a.type=com.acme.Reshape\ntransforms.k.type=com.acme.Other$Key";
    sink += FLATTEN;
    expect(
        findings(table("id Int32, `after.id` Int32, __op String")),
        "warning transform-unknown|com.acme.Reshape");
    expect(
        findings(table("id Int32, x Int32")),
        "error sink-column-not-captured",
        "warning transform-unknown");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Filter$Key", "ExtractTopic$Key", "KeyRouter$Key"})
  void anUnknownClassThatDropsOrRoutesByTheKeyIsNotTakenForHarmless(String type) throws Exception {
    source += UNWRAP;
    sink += "transforms=k\ntransforms.k.type=io.confluent.connect.transforms." + type;
    expect(findings(BARE), "warning transform-unknown|" + type);
  }

  @Test
  void aHiddenErrorHoldsNoOtherFindingBack() throws Exception {
    sink += FLATTEN;
    String target = DOTTED.replace("`after.x` Int32", "`after.x` Int8, x Int32");
    expect(findings(target), "error sink-column-flattened");
    expect(findings(target, "--disable", "sink-column-flattened"), "warning column-type|after.x");
    expect(
        findings(
            target,
            "--acknowledge",
            write("ack.yaml", "- {rule: sink-column-flattened, reason: old}")),
        "warning column-type|after.x");
  }

  @Test
  void aMaskThatHidesNothingIsAWarning() throws Exception {
    source += UNWRAP + "column.mask.with.8.chars=t.x\n";
    expect(findings(BARE), "warning captured-column-missing|column.mask.with.8.chars|write ks.t.x");
    source += "column.mask.with.8.chars=ks.t.x";
    expect(findings(BARE), "warning option-no-effect|t.x arrives as it is");
  }

  @Test
  void topicPredicatesAreDecidedPerTableAndOthersBothWays() throws Exception {
    migration += "create table u (id int primary key);";
    source +=
        """
        transforms=u,f
        transforms.u.type=ExtractNewRecordState
        transforms.u.delete.tombstone.handling.mode=rewrite
        transforms.u.predicate=p
        transforms.f.type=Flatten$Value
        predicates=p
        predicates.p.type=TopicNameMatches
        predicates.p.pattern=.*[.]t
        """;
    sink += "topics=p.ks.t,p.ks.u\ntopic2TableMap=p.ks.t=t,p.ks.u=u";
    String both = BARE + "CREATE TABLE u (id Int32) ENGINE = Log;";
    expect(findings(both), "error sink-column-flattened|of u,");
    source += "predicates.p.type=com.acme.Sometimes\n";
    assertThat(findings(both))
        .filteredOn(finding -> finding.startsWith("error sink-column-flattened"))
        .hasSize(2);
  }

  @Test
  void nearMissesAreSuggested() throws Exception {
    source += UNWRAP + "transforms.u.add.fields=op,source.lsn\n";
    expect(
        findings(
            table(
                "id Int32, __deleted String, op String, __source_lsn Int64, X Int32, made DateTime DEFAULT now()")),
        "warning sink-column-unknown|Did you mean '__op'?",
        "warning sink-column-unknown|Vitess has no source.lsn",
        "warning sink-column-unknown|Did you mean 'x'?",
        "warning option-no-effect|'source.lsn' in 'add.fields'");
  }

  @Test
  void aDelimiterThatWouldMatchIsSuggested() throws Exception {
    sink += FLATTEN;
    expect(
        findings(table("op String, `before.id` Int32, after_x Int32")),
        "warning sink-column-unknown|after.x|delimiter=_");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "gone String DEFAULT 'none'; true",
        "gone DateTime DEFAULT toDateTime(0); true",
        "__ts_ms DateTime64(3) DEFAULT now64(3); true",
        "made Date DEFAULT today(); false",
        "twice Int64 DEFAULT id * 2; false",
        "region String MATERIALIZED 'eu'; false"
      })
  void onlyADefaultThatComputesSomethingFillsItself(String column, boolean warns) throws Exception {
    source += UNWRAP;
    expect(
        findings(table("id Int32, __deleted String, " + column)),
        warns ? new String[] {"warning sink-column-unknown|its DEFAULT"} : new String[0]);
  }

  @Test
  void aComputedDefaultDoesNotHideAColumnThatIsLeftOut() throws Exception {
    String computed = table("id Int32, __deleted String, x Int32 DEFAULT id");
    source += UNWRAP + "column.exclude.list=ks.t.x";
    expect(findings(computed), "error sink-column-not-captured|t.x");
    source = VITESS + UNWRAP;
    sink += "transforms=r\ntransforms.r.type=ReplaceField$Value\ntransforms.r.exclude=x\n";
    expect(findings(computed), "error sink-column-not-captured|'r'");
    sink += "transforms.r.exclude=\ntransforms.r.renames=x:raw";
    expect(findings(table("id Int32, __deleted String, raw Int32, x Int32 DEFAULT raw")));
    source = VITESS;
    sink = CLICKHOUSE + FLATTEN;
    expect(findings(table("op String, `before.id` Int32, id Int32 DEFAULT `before.id`")));
  }

  @Test
  void aTuplesElementsAreJudgedLikeColumns() throws Exception {
    source += "column.exclude.list=ks.t.x";
    List<String> findings =
        findings(
            table(
                "op String, before Tuple(id Int32), after Tuple(id Int32, x Int32, zebra String)"));
    expect(
        findings,
        "error sink-column-not-captured|after.x|column.exclude.list",
        "warning sink-column-unknown|zebra");
    assertThat(findings.get(1)).doesNotContain("Did you mean");
  }

  @Test
  void anotherProducersTopicIsNoError() throws Exception {
    source += UNWRAP;
    sink += "topics=p.ks.t,clicks\ntopic2TableMap=p.ks.t=t,clicks=clicks\n";
    String queue =
        "CREATE TABLE q (u String) ENGINE = Kafka('k:1', 'app.events', 'g', 'JSONEachRow');";
    expect(findings(BARE + queue));
    expect(findingsAfterImport(BARE), "warning topic-table-mapping|clicks|Millrace");
    expect(
        findings(BARE + queue.replace("app.", "p.ks.")), "error topic-table-mapping|p.ks.events");
    migration += "create table u (id int primary key);";
    expect(
        findings(BARE + queue.replace("app.events", "old.ks.u")),
        "error topic-table-mapping|'p.ks.u'");
  }

  @Test
  void listsAreComparedWithTheMigrations() throws Exception {
    migration += "create table t_2024 (id int primary key);";
    source += UNWRAP + "table.include.list=t,ks.t_*\ncolumn.exclude.list=ks.t.crad\n";
    expect(
        findings(BARE),
        "warning captured-table-missing|write ks.t;",
        "warning captured-column-missing|keeps out nothing");
    source += "table.include.list=ks.t_2*\ncolumn.exclude.list=\n";
    expect(
        findings(BARE),
        "error sink-table-not-captured|table t,",
        "warning captured-table-missing|write ks.t_2.*");
  }

  @Test
  void topicsAreFollowedToTheirTables() throws Exception {
    source += UNWRAP;
    sink = CLICKHOUSE + "topic2TableMap=\n";
    expect(findings(BARE), "error topic-table-mapping|table p.ks.t, which does not exist");
    expect(findings(BARE.replace("TABLE t", "TABLE `p.ks.t`")));
    sink +=
        "transforms=r\ntransforms.r.type=RegexRouter\ntransforms.r.regex=p.(.*)\ntransforms.r.replacement=$1\nenableDbTopicSplit=true\ndbTopicSplitChar=.";
    expect(findings(BARE.replace("TABLE t", "TABLE ks.t")));
    sink = CLICKHOUSE + "topics=p.t\ntopic2TableMap=p.t=t,oops";
    expect(
        findings(BARE),
        "error topic-table-mapping|Nothing produces the topic p.t|'p.ks.t'",
        "warning option-no-effect|'oops'");
  }

  @Test
  void aKafkaTableAndItsViewsAreASink() throws Exception {
    source += UNWRAP;
    sink = null;
    String queue =
        "CREATE TABLE q (id Int32, x Int32, __deleted String) ENGINE = Kafka SETTINGS kafka_topic_list = 'p.ks.t', kafka_format = 'JSONEachRow';"
            + "CREATE TABLE t (id Int32, x Int32, gone UInt8) ENGINE = ReplacingMergeTree ORDER BY id;";
    String view =
        "CREATE MATERIALIZED VIEW v TO t AS SELECT q.id, x, __deleted = 'true' AS gone FROM q;";
    expect(findings(queue + view));
    expect(
        findings(queue + view.replace("AS gone", "deleted")),
        "error mv-column-match|selects deleted",
        "warning deletes-lost|look like updates");
    expect(findings(queue + view.replace(" x,", "")), "error mv-column-match|nothing called x");
    expect(findings(queue + view.replace("q.id, x", "x, id")));
    expect(
        findings(
            queue + view.replace("TO t", "REFRESH EVERY 1 HOUR TO t").replace("q.id, x", "x, id")),
        "error mv-column-match|by position");
    expect(
        findings(queue.replace("ORDER BY id", "ORDER BY (id, x)") + view),
        "warning replacing-key|depends on x");
    expect(
        findings(queue.replace("p.ks.t", "p.ks.tt") + view),
        "error topic-table-mapping|Nothing produces");
  }

  @Test
  void transformsThatFailOrDoNothingAreNamed() throws Exception {
    migration = "create table t (id int primary key, x date not null, fine datetime(6) not null);";
    source +=
        UNWRAP
            + "transforms=u,c\ntransforms.c.type=TimestampConverter$Value\ntransforms.c.target.type=Timestamp\ntransforms.c.field=x\n";
    String target = table("id Int32, __deleted String");
    expect(findings(target), "error transform-fails|x is int32");
    source += "transforms.c.field=fine\ntransforms.c.formt=y\n";
    expect(
        findings(target),
        "warning time-unit|'unix.precision' to microseconds",
        "warning option-no-effect|Did you mean 'format'?");
    source = VITESS + UNWRAP + "transforms.m.type=MaskField$Value\ntransforms.m.fields=fien\n";
    expect(findings(target), "warning option-no-effect|'m' is not listed");
    source += "transforms=u,m";
    expect(findings(target), "warning option-no-effect|'fien'|'fine'");
  }

  @Test
  void postgresAndMySqlHaveTheirOwnDialectsAndFields() throws Exception {
    source =
        "connector.class=PostgresCdcSourceV2\ntopic.prefix=p\ntable.include.list=public.t\n"
            + UNWRAP
            + "transforms.u.add.fields=lsn";
    sink = CLICKHOUSE.replace("ks", "public");
    migration =
        """
        CREATE FUNCTION f() RETURNS trigger AS $body$ BEGIN DROP TABLE t; END; $body$ LANGUAGE plpgsql;
        CREATE TABLE IF NOT EXISTS public.T (Id bigserial, "Key" character varying(9) NOT NULL DEFAULT 'a\\'::text, tags text[], u uuid not null, at timestamp with time zone);
        ALTER TABLE ONLY t ADD CONSTRAINT t_pkey PRIMARY KEY (id), ALTER COLUMN at SET NOT NULL;
        DO $$ BEGIN IF true THEN ALTER TABLE t ADD COLUMN key int NOT NULL; END IF; END $$;
        ALTER TABLE t ALTER key TYPE bigint USING key::bigint;""";
    expect(
        findings(
            table(
                "id Int64, Key String, key Int32, tags Array(String), u FixedString(36), at DateTime64(6), __lsn UInt64, __deleted String")),
        "warning column-type|key of t is Int32");
    source =
        "connector.class=io.debezium.connector.mysql.MySqlConnector\ndatabase.server.name=p\ntable.whitelist=shop.t\n"
            + FLATTEN;
    sink = CLICKHOUSE.replace("ks", "shop");
    migration = "create table t (id int primary key);";
    expect(
        findings(table("op String, `before.id` Int32, `source.pos` Int64, `source.vgtid` String")),
        "warning sink-column-unknown|source.vgtid");
  }

  @Test
  void aColumnThatAChangeAddsWithoutCapturingItIsFound() throws Exception {
    source += UNWRAP + "column.include.list=ks.t.id,ks.t.x,ks.t.kept\n";
    expect(findings(BARE), "warning captured-column-missing|ks.t.kept");
    for (String command :
        List.of(
            "init -q",
            "add .",
            "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm base")) {
      assertThat(
              new ProcessBuilder(("git " + command).split(" "))
                  .directory(dir.toFile())
                  .start()
                  .waitFor())
          .isZero();
    }
    write("mysql/2.sql", "alter table t add y int, add kept int;");

    expect(findings(BARE));
    expect(
        findings(BARE, "--base", "HEAD"),
        "warning new-column-not-stored|t.kept",
        "warning schema-before-connector|t.y");
    assertThat(check(BARE, "--base=--output=x").err()).contains("git cannot read");
    String pipeline =
        write(
            "p.yaml",
            "source: {endpoint: 'a:1', keyspace: ks}\nsink: {url: '${env:URL}', password: '${env:UNSET}'}");
    expect(
        findingsIn(
            execute(
                "check",
                pipeline,
                "--migrations",
                dir + "/mysql",
                "--sink",
                dir + "/ch",
                "--base",
                "HEAD",
                "--format",
                "json")),
        "warning schema-before-connector|t.y",
        "warning schema-before-connector|t.kept");
  }

  @Test
  void aPipelineFileStandsInForBothConnectors() throws Exception {
    migration += "create table u (id int primary key);";
    check(DOTTED + "CREATE TABLE u (id Int32) ENGINE = Log;");
    String pipeline =
        write(
            "p.yaml",
            """
        source: {endpoint: 'a:1', keyspace: ks}
        sink: {url: 'http://a'}
        tables: [{name: t, exclude-columns: [x]}]
        transforms: [{name: f, type: Flatten$Value}]""");

    expect(
        findingsIn(
            execute(
                "check",
                pipeline,
                "--migrations",
                dir + "/mysql",
                "--sink",
                dir + "/ch",
                "--format",
                "json")),
        "error sink-column-not-captured|exclude-columns",
        "error sink-column-not-captured",
        "error sink-table-not-captured|table u");
  }
}
