/** The command import. */
@Internal
package io.millrace.job.imports;

import io.millrace.model.Internal;
