/** The public API of the source. Start at {@link io.millrace.source.VitessSource#builder}. */
package io.millrace.source;
