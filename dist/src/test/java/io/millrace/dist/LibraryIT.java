package io.millrace.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.example.MaskEmails;
import io.millrace.model.Secret;
import io.millrace.sink.ClickHouseSink;
import io.millrace.source.TabletType;
import io.millrace.source.VitessSource;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class LibraryIT extends OnServers {

  @Test
  void theExampleMasksCopiedAndStreamedRows() throws Exception {
    onlyTable("customers", "id int primary key, email varchar(40), country char(2)");
    sql(
        "insert into customers (id, email, country) values (1, 'ann@example.org', 'NO'), (2, null, 'SE'), (4, 'bo@example.com', null)");
    StreamExecutionEnvironment flink = flink(2, null);
    MaskEmails.build(
        flink,
        VitessSource.builder(vitess.grpc(), KEYSPACE).tabletType(TabletType.PRIMARY),
        ClickHouseSink.builder("masked", clickHouse.url(), database)
            .username(clickHouse.username())
            .password(new Secret(clickHouse.password()))
            .build());
    start(flink);
    String query = "SELECT id, email, country FROM $.customers FINAL ORDER BY id";
    awaitTarget(query, List.of("1\t***@example.org\tNO", "2\t\\N\tSE", "4\t***@example.com\t\\N"));

    sql(
        "update customers set email = 'åse@example.net' where id = 2",
        "delete from customers where id = 4");
    awaitTarget(query, List.of("1\t***@example.org\tNO", "2\t***@example.net\tSE"));

    sql(
        "alter table customers rename column email to address",
        "update customers set address = 'ann@example.com' where id = 1");
    assertThatThrownBy(this::awaitEnd).rootCause().hasMessageContaining("no selected column email");
    assertThat(target("SELECT * FROM $.customers")).noneMatch(row -> row.contains("ann"));
  }
}
