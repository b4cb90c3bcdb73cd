/** The command line. */
@Internal
package io.millrace.job;

import io.millrace.model.Internal;
