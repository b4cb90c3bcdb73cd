/** Derives the next layout from a DDL's text. */
@Internal
package io.millrace.source.ddl;

import io.millrace.model.Internal;
