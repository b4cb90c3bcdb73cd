/** Makes a value the same whether it was copied or logged. */
@Internal
package io.millrace.source.value;

import io.millrace.model.Internal;
