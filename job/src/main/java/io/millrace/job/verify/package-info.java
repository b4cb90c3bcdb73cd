/** The command verify. */
@Internal
package io.millrace.job.verify;

import io.millrace.model.Internal;
