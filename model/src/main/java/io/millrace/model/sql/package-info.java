/** The tokenizer for MySQL's, Postgres's and ClickHouse's SQL. */
@Internal
package io.millrace.model.sql;

import io.millrace.model.Internal;
