/** Plans generations, assigns shards and joins reshards. */
@Internal
package io.millrace.source.enumerator;

import io.millrace.model.Internal;
