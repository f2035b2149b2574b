/** The store that prints each change: {@code to: log}. */
@NullMarked
package dev.sluice.log;

import org.jspecify.annotations.NullMarked;
