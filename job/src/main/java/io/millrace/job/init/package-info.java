/** The command init. */
@Internal
package io.millrace.job.init;

import io.millrace.model.Internal;
