/** Designs, creates and alters targets. */
@Internal
package io.millrace.sink.target;

import io.millrace.model.Internal;
