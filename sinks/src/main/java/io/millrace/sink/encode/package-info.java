/** ClickHouse's types, and values as RowBinary. */
@Internal
package io.millrace.sink.encode;

import io.millrace.model.Internal;
