package io.millrace.cdc.vitess;

import io.millrace.source.VitessSource;
import java.util.Set;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.factories.DataSourceFactory;
import org.apache.flink.cdc.common.factories.FactoryHelper;
import org.apache.flink.cdc.common.pipeline.PipelineOptions;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.source.DataSource;
import org.apache.flink.cdc.common.source.EventSourceProvider;
import org.apache.flink.cdc.common.source.FlinkSourceProvider;
import org.apache.flink.cdc.common.source.MetadataAccessor;
import org.apache.flink.configuration.CheckpointingOptions;

/** Flink CDC's source of {@code type: vitess}, found by the service loader. */
public final class VitessDataSourceFactory implements DataSourceFactory {

  @Override
  public String identifier() {
    return "vitess";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return VitessOptions.REQUIRED;
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return VitessOptions.OPTIONAL;
  }

  @Override
  public DataSource createDataSource(Context context) {
    FactoryHelper.createFactoryHelper(this, context).validate();
    if (context.getPipelineConfiguration().get(PipelineOptions.PIPELINE_SCHEMA_CHANGE_BEHAVIOR)
        != SchemaChangeBehavior.EVOLVE) {
      throw new IllegalArgumentException(
          "The vitess source repairs a table by a truncate and a new copy, and any other behavior would leave wrong rows in the sink. Set 'schema.change.behavior: evolve' under 'pipeline'.");
    }
    if (context.getFlinkConf().getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL).isEmpty()) {
      throw new IllegalArgumentException(
          "The vitess source follows reshards and plans new copies at checkpoints. Set 'execution.checkpointing.interval' in Flink's configuration.");
    }
    VitessOptions options = new VitessOptions(context.getFactoryConfiguration());
    return new VitessDataSource(options.source(), options.types());
  }

  private record VitessDataSource(VitessSource source, TypeChoice types) implements DataSource {

    @Override
    public EventSourceProvider getEventSourceProvider() {
      return FlinkSourceProvider.of(new EventSource(source, types));
    }

    @Override
    public MetadataAccessor getMetadataAccessor() {
      return new VitessMetadata(source.settings(), types);
    }
  }
}
