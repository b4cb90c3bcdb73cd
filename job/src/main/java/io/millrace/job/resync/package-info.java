/** The commands that leave a request in the ledger. */
@Internal
package io.millrace.job.resync;

import io.millrace.model.Internal;
