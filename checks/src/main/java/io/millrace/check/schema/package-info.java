/** Reads migrations and ClickHouse's DDL. */
@Internal
package io.millrace.check.schema;

import io.millrace.model.Internal;
