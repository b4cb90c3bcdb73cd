/** The rules. */
@Internal
package io.millrace.check.rule;

import io.millrace.model.Internal;
