package io.millrace.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.testbed.ClickHouseProcess;
import io.millrace.testbed.Keyspace;
import io.millrace.testbed.Sandbox;
import io.millrace.testbed.Valve;
import io.millrace.testbed.Vitess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SecurityIT extends Scenario {
  private static final String PASSWORD = "vitess-s3cret";
  private static Path keys;

  SecurityIT() {
    super(Keyspace.UNSHARDED);
  }

  @Override
  void startServers() throws Exception {
    clickHouse = bed.ownClickHouse().server();
    vitess = bed.ownCluster().add(List.of(keyspace));
  }

  @BeforeAll
  static void makeCertificates() throws Exception {
    keys = Files.createDirectory(bed.sandbox().dir().resolve("keys"));
    String script =
        """
        set -e
        new() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=$1 -keyout $1.key -out $1.pem "${@:2}"; }
        new ca; new stranger
        for name in server client; do new $name -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1; done
        echo '[{"Username": "millrace", "Password": "'$0'"}]' > grpc.json
        echo '{"millrace": [{"Password": "'$0'"}]}' > mysql.json
        echo $0 > password
        chmod a+r *""";
    Process openssl =
        new ProcessBuilder("bash", "-c", script, PASSWORD)
            .directory(keys.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
    assertThat(openssl.waitFor()).as(output).isZero();
  }

  @BeforeEach
  void createTable() throws Exception {
    sql(
        "create table t (id int primary key, at datetime(3), raw varbinary(4), text varchar(9) charset latin1)",
        "insert into t values (1, '2024-01-01', x'ff00', 'größe')");
  }

  /**
   * Starts another vtgate with these flags, in which "@" is the keys' folder, and has the pipeline
   * use it.
   */
  private Vitess vtgate(List<Sandbox.Server> started, String flags) throws Exception {
    Vitess ports =
        new Vitess(
            "127.0.0.1:" + bed.sandbox().freePort(),
            "127.0.0.1:" + bed.sandbox().freePort(),
            "",
            "");
    started.add(
        bed.ownCluster()
            .launchVtgate(
                "vtgate-" + UUID.randomUUID(),
                ports,
                ("--grpc-cert=@server.pem --grpc-key=@server.key " + flags)
                    .replace("@", keys + "/")));
    endpoint = ports.grpc();
    return ports;
  }

  private String check(String source, int exitCode) throws Exception {
    sourceExtra = source.replace("@", keys + "/");
    pipeline("");
    return start("check", file().toString()).expect(exitCode);
  }

  @Test
  void tlsWithPasswordsAndWithClientCertificates() throws Exception {
    List<Sandbox.Server> vtgates = new ArrayList<>();
    String login = "username: millrace\npassword: ${file:@password}\n";
    try {
      Vitess ports =
          vtgate(
              vtgates,
              "--grpc-auth-mode=static --grpc-auth-static-password-file=@grpc.json"
                  + " --mysql-auth-server-static-file=@mysql.json --mysql-server-ssl-cert=@server.pem --mysql-server-ssl-key=@server.key --mysql-server-require-secure-transport");
      eventually().untilAsserted(() -> check(login + "tls: {ca: @ca.pem}", 0));
      Map<String, String> password = Map.of("VITESS_PASSWORD", PASSWORD);
      String made = dir.resolve("made.yaml").toString();
      String[] init = {
        "init",
        made,
        "--endpoint",
        endpoint,
        "--keyspace",
        keyspace.name(),
        "--url",
        url,
        "--username",
        "millrace",
        "--tls-ca",
        keys + "/ca.pem"
      };
      assertThat(start(init).expect(2)).contains("VITESS_PASSWORD");
      Command.inThisJvm(password, init).expect(0);
      Command.inThisJvm(password, "check", made).expect(0);
      String output = Files.readString(Path.of(made)) + runAndVerify();
      assertThat(check(login + "tls: true", 1)).contains("[vitess-tls]");
      assertThat(check(login + "tls: {ca: @stranger.pem}", 1)).contains("[vitess-tls]");
      assertThat(check(login, 1)).contains("source.tls");
      assertThat(check("tls: {ca: @ca.pem}", 1)).contains("[vitess-access]");
      assertThat(check("username: millrace\npassword: wrong-s3cret\ntls: {ca: @ca.pem}", 1))
          .contains("[vitess-access]")
          .doesNotContain("s3cret");
      check(login + "tls: {ca: @ca.pem}\nmysql-endpoint: " + ports.mysql(), 0);
      assertThat(check(login + "tls: {ca: @stranger.pem}\nmysql-endpoint: " + ports.mysql(), 1))
          .contains("[vitess-tls]");
      endpoint = endpoint.replace("127.0.0.1", "localhost");
      assertThat(check(login + "tls: {ca: @ca.pem}", 1)).contains("[vitess-tls]");

      ports =
          vtgate(
              vtgates,
              "--grpc-ca=@ca.pem --grpc-auth-mode=mtls --grpc-auth-mtls-allowed-substrings=client --mysql-auth-server-impl=none --mysql-server-ssl-cert=@server.pem --mysql-server-ssl-key=@server.key --mysql-server-ssl-ca=@ca.pem");
      eventually()
          .untilAsserted(() -> check("tls: {ca: @ca.pem, cert: @client.pem, key: @client.key}", 0));
      sql("insert into t (id) values (2)");
      output += runAndVerify();
      check(
          "tls: {ca: @ca.pem, cert: @client.pem, key: @client.key}\nusername: u\nmysql-endpoint: "
              + ports.mysql(),
          0);
      check("tls: {ca: @ca.pem}", 1);
      assertThat(check("tls: {ca: @ca.pem, cert: @client.pem, key: @client.pem}", 2))
          .contains("PKCS #8");

      try (Stream<Path> files = Files.walk(dir.resolve(".millrace"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          output += Files.readString(file, ISO_8859_1);
        }
      }
      assertThat(output).contains("firstTables").doesNotContain(PASSWORD, "PRIVATE KEY");
    } finally {
      for (Sandbox.Server server : vtgates) {
        server.kill();
      }
    }
  }

  @Test
  void aHostThatOnlyStreamsIsQueriedOverMySqlWithinItsCapOnRows() throws Exception {
    for (int table = 0; table < 11; table++) {
      sql(
          IntStream.range(0, 950)
              .mapToObj(column -> "c" + column + " tinyint")
              .collect(joining(", ", "create table a" + table + " (", ")")));
    }
    try (StreamOnlyHost host = new StreamOnlyHost(endpoint, "me:größe")) {
      endpoint = host.address();
      sourceExtra = "auth: basic\nusername: me\npassword: größe\ncells: [z]\n";
      pipeline("tables: [t]");
      assertThat(run(1)).contains("source.mysql-endpoint");

      sourceExtra += "mysql-endpoint: " + vitess.mysql();
      pipeline("tables: [t]");
      runAndVerify();
      assertThat(host.cells).containsExactly("z");
    }
  }

  @Test
  void clickHouseOverHttpsWithAPasswordAndTheLeastGrants() throws Exception {
    Tls server =
        new Tls(
            null,
            Files.readString(keys.resolve("server.pem")),
            new Secret(Files.readString(keys.resolve("server.key"))));
    target("CREATE DATABASE millrace_granted");
    try (Valve https =
        new Valve(url.substring("http://".length()), server.context().getServerSocketFactory())) {
      String file =
          "source: {endpoint: '%s', keyspace: %s, tablet-type: primary}\ntables: [{name: t, final-view: true}]\nsink:\n  url: https://%s\n  database: millrace_granted\n  username: millrace_writer\n"
              .formatted(endpoint, keyspace.name(), https.address());
      Files.writeString(file(), file + "  password: " + ClickHouseProcess.WRITER_PASSWORD);
      assertThat(run(1)).contains("[clickhouse-tls]");
      file += "  tls: {ca: " + keys + "/ca.pem}\n";
      Files.writeString(file(), file + "  password: wrong-s3cret");
      assertThat(run(1)).contains("[clickhouse-access]").doesNotContain("s3cret");

      Files.writeString(file(), file + "  password: " + ClickHouseProcess.WRITER_PASSWORD);
      start("check", file().toString()).expect(0);
      run(0);
      sql(
          "alter table t rename column raw to bytes",
          "alter table t modify at datetime(3) not null, drop primary key, add primary key (at)");
      runAndVerify();
    } finally {
      target("DROP DATABASE millrace_granted SYNC");
    }
  }
}
