/** Reads a pipeline's state from the sluice database, and pauses its tables. */
@NullMarked
package dev.sluice.status;

import org.jspecify.annotations.NullMarked;
