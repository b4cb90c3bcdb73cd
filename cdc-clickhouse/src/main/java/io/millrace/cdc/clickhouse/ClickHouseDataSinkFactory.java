package io.millrace.cdc.clickhouse;

import io.millrace.model.Retry;
import io.millrace.model.Secret;
import io.millrace.model.Tls;
import io.millrace.sink.InvalidDates;
import io.millrace.sink.Replication;
import java.time.Duration;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.ConfigOptions;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.sink.DataSink;

/**
 * Flink CDC's sink of {@code type: clickhouse}, found by the service loader. Its keys are described
 * in docs/flink-cdc.md.
 */
public final class ClickHouseDataSinkFactory implements DataSinkFactory {

  private static final ConfigOption<String> URL =
      ConfigOptions.key("url").stringType().noDefaultValue();
  private static final ConfigOption<String> DATABASE =
      ConfigOptions.key("database").stringType().noDefaultValue();
  private static final ConfigOption<String> OWNER =
      ConfigOptions.key("owner").stringType().defaultValue("flink-cdc");
  private static final ConfigOption<String> USERNAME =
      ConfigOptions.key("username").stringType().defaultValue("default");
  private static final ConfigOption<String> PASSWORD =
      ConfigOptions.key("password").stringType().defaultValue("");
  private static final ConfigOption<String> TLS_CA =
      ConfigOptions.key("tls.ca").stringType().noDefaultValue();
  private static final ConfigOption<String> CLUSTER =
      ConfigOptions.key("cluster").stringType().noDefaultValue();
  private static final ConfigOption<Boolean> REPLICATED =
      ConfigOptions.key("replicated").booleanType().noDefaultValue();
  private static final ConfigOption<InvalidDates> INVALID_DATES =
      ConfigOptions.key("on-invalid-date")
          .enumType(InvalidDates.class)
          .defaultValue(InvalidDates.FAIL);
  private static final ConfigOption<Duration> FLUSH_INTERVAL =
      ConfigOptions.key("flush-interval").durationType().defaultValue(Duration.ofMillis(500));
  private static final ConfigOption<Duration> RETRY_TIMEOUT =
      ConfigOptions.key("retry-timeout").durationType().defaultValue(Retry.DEFAULT_PATIENCE);

  @Override
  public String identifier() {
    return "clickhouse";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(URL);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(
        DATABASE,
        OWNER,
        USERNAME,
        PASSWORD,
        TLS_CA,
        CLUSTER,
        REPLICATED,
        INVALID_DATES,
        FLUSH_INTERVAL,
        RETRY_TIMEOUT);
  }

  @Override
  public DataSink createDataSink(Context context) {
    FactoryHelper.createFactoryHelper(this, context).validate();
    Configuration options = context.getFactoryConfiguration();
    Destination destination =
        new Destination(
            options.get(OWNER),
            options.get(URL),
            options.get(DATABASE),
            options.get(USERNAME),
            new Secret(options.get(PASSWORD)),
            options.getOptional(TLS_CA).map(ca -> new Tls(ca, null, null)).orElse(null),
            new Replication(
                options.getOptional(REPLICATED).orElse(options.contains(CLUSTER)),
                options.get(CLUSTER)),
            options.get(INVALID_DATES),
            options.get(FLUSH_INTERVAL),
            options.get(RETRY_TIMEOUT));
    // A malformed URL is refused before the job is submitted.
    destination.connection();
    return new ClickHouseDataSink(destination);
  }
}
