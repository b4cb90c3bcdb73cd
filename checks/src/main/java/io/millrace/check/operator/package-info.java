/** Applies the transforms and the rules in the running job. */
@Internal
package io.millrace.check.operator;

import io.millrace.model.Internal;
