/** The public API of the sink. Start at {@link io.millrace.sink.ClickHouseSink#builder}. */
package io.millrace.sink;
