/** Flink CDC's pipeline sink, over the ClickHouse sink's targets and encoders. */
@Internal
package io.millrace.cdc.clickhouse;

import io.millrace.model.Internal;
