/** Buffers, inserts and sweeps. */
@Internal
package io.millrace.sink.writer;

import io.millrace.model.Internal;
