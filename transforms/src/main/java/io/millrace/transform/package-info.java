/** Connect's transform chains, compiled once per layout. */
@Internal
package io.millrace.transform;

import io.millrace.model.Internal;
