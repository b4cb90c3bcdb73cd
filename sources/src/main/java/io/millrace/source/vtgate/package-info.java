/** The connection to vtgate. */
@Internal
package io.millrace.source.vtgate;

import io.millrace.model.Internal;
