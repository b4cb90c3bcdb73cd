/** The command status. */
@Internal
package io.millrace.job.status;

import io.millrace.model.Internal;
