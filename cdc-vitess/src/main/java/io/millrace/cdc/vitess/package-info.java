/** Flink CDC's pipeline source, over the Vitess source. */
@Internal
package io.millrace.cdc.vitess;

import io.millrace.model.Internal;
