/** The connection to ClickHouse. */
@Internal
package io.millrace.sink.client;

import io.millrace.model.Internal;
