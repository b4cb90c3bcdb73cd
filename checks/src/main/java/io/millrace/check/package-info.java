/** Follows records from a source's tables to a sink's columns. */
@Internal
package io.millrace.check;

import io.millrace.model.Internal;
