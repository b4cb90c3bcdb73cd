/** Reads the live tables, and decides which tables and columns are selected. */
@Internal
package io.millrace.source.catalog;

import io.millrace.model.Internal;
