/** Reads pipeline and connector files. */
@Internal
package io.millrace.job.config;

import io.millrace.model.Internal;
