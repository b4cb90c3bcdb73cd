/** What commands print. */
@Internal
package io.millrace.job.console;

import io.millrace.model.Internal;
