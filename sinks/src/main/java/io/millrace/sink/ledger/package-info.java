/** The ledger's and the dead letters' tables. */
@Internal
package io.millrace.sink.ledger;

import io.millrace.model.Internal;
