/** The commands check and explain. */
@Internal
package io.millrace.job.check;

import io.millrace.model.Internal;
