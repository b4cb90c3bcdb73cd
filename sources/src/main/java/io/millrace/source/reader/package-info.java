/** Streams each shard's binlog and copies. */
@Internal
package io.millrace.source.reader;

import io.millrace.model.Internal;
