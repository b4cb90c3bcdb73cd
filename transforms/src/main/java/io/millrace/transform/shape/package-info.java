/** A record's structure, with terms in place of values. */
@Internal
package io.millrace.transform.shape;

import io.millrace.model.Internal;
