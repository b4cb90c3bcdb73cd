/** The command run, and the Flink job. */
@Internal
package io.millrace.job.run;

import io.millrace.model.Internal;
