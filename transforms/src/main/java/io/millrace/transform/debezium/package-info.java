/** The records that Debezium would emit. */
@Internal
package io.millrace.transform.debezium;

import io.millrace.model.Internal;
