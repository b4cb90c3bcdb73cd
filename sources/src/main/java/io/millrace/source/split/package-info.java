/** The source's saved state, and the messages between its parts. */
@Internal
package io.millrace.source.split;

import io.millrace.model.Internal;
