/** The modelled transforms and predicates. */
@Internal
package io.millrace.transform.step;

import io.millrace.model.Internal;
