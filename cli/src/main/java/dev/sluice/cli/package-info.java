/** The sluice command: its entry point, and a pipeline running in this process. */
@NullMarked
package dev.sluice.cli;

import org.jspecify.annotations.NullMarked;
