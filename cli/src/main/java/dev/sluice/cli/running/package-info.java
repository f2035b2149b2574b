/** Starts and holds the parts of a running pipeline. */
@NullMarked
package dev.sluice.cli.running;

import org.jspecify.annotations.NullMarked;
