package io.millrace.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether what the source writes to Kafka is what its reader expects. */
class ConverterRulesTest extends Offline {
  private static final String BARE = table("id Int32, x Int32, __deleted String");
  private static final Map<String, String> CONVERTERS =
      Map.of(
          "worker", "",
          "schemas", "value.converter=org.apache.kafka.connect.json.JsonConverter\n",
          "json",
              "value.converter=org.apache.kafka.connect.json.JsonConverter\nvalue.converter.schemas.enable=false\n",
          "unset",
              "value.converter=org.apache.kafka.connect.json.JsonConverter\nvalue.converter.schemas.enable=${env:UNSET}\n",
          "avro", "value.converter=io.confluent.connect.avro.AvroConverter\n",
          "string", "value.converter=org.apache.kafka.connect.storage.StringConverter\n",
          "string-json",
              "value.converter=org.apache.kafka.connect.storage.StringConverter\ncustomInsertFormat=true\ninsertFormat=json\n",
          "own", "value.converter=com.acme.Converter\n");

  private static String[] mismatch(String words) {
    return words == null ? new String[0] : new String[] {"error converter-mismatch|" + words};
  }

  @ParameterizedTest
  @CsvSource({
    "schemas, json, payload",
    "schemas, string-json, payload",
    "json, schemas, JSON without schemas",
    "avro, json, Avro",
    "json, avro, Avro",
    "avro, string-json, Avro",
    "string, json, Struct{",
    "json, string, insertFormat",
    "json, string-json,",
    "json, json,",
    "schemas, schemas,",
    "avro, avro,",
    "worker, json,",
    "avro, worker,",
    "own, json,",
    "unset, json,"
  })
  void aSinkConnectorMustReadWhatIsWritten(String writer, String reader, String words)
      throws Exception {
    source += UNWRAP + CONVERTERS.get(writer);
    sink += CONVERTERS.get(reader);
    expect(findings(BARE), mismatch(words));
  }

  @ParameterizedTest
  @CsvSource({
    "schemas, JSONEachRow, payload",
    "avro, JSONEachRow, Avro",
    "avro, JSONAsString, Avro",
    "json, AvroConfluent, Avro",
    "avro, Avro, AvroConfluent",
    "string, JSONEachRow, Struct{",
    "json, CSV, CSV",
    "json, JSONEachRow,",
    "avro, AvroConfluent,",
    "worker, JSONEachRow,",
    "schemas, JSONAsString,",
    "avro, RawBLOB,"
  })
  void soMustAKafkaTable(String writer, String format, String words) throws Exception {
    source += UNWRAP + CONVERTERS.get(writer);
    sink = null;
    expect(
        findings(
            "CREATE TABLE q (id Int32, __deleted String) ENGINE = Kafka('k:1', 'p.ks.t', 'g', '"
                + format
                + "');"),
        mismatch(words));
  }

  @Test
  void aReaderMayTakeThePayloadOutItself() throws Exception {
    source += UNWRAP + CONVERTERS.get("schemas");
    sink +=
        CONVERTERS.get("json")
            + "transforms=e\ntransforms.e.type=ExtractField$Value\ntransforms.e.field=payload";
    expect(findings(BARE));
    expect(findingsAfterImport(BARE));
    sink = null;
    expect(
        findings(
            "CREATE TABLE q (`payload.id` Int32, `payload.__deleted` String) ENGINE = Kafka('k:1', 'p.ks.t', 'g', 'JSONEachRow');"));
  }

  @Test
  void textHasNoFieldsToTransform() throws Exception {
    source += UNWRAP + CONVERTERS.get("json");
    sink += CONVERTERS.get("string-json") + FLATTEN;
    expect(findings(BARE), mismatch("'f' (Flatten$Value) fails"));
  }

  @Test
  void anImportKeepsTheMismatchInSight() throws Exception {
    source += UNWRAP + CONVERTERS.get("schemas");
    sink += CONVERTERS.get("json");
    expect(findingsAfterImport(BARE), "error converter-mismatch|remove");
    sink = CLICKHOUSE + CONVERTERS.get("avro");
    assertThat(imported().err()).contains("writes JSON with schemas", "Avro");
  }

  @Test
  void bypassRowBinaryDropsSchemasOnlyAfterTheSinksTransforms() throws Exception {
    migration = "create table t (id int primary key, x int);";
    sink += UNWRAP + CONVERTERS.get("avro") + "bypassRowBinary=true";
    expect(findings(BARE), "warning column-nullability|becomes the type's default");
    expect(findingsAfterImport(BARE), "warning column-nullability|becomes the type's default");
  }
}
