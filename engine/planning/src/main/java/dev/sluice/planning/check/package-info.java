/** Checks the servers and the entries before a pipeline starts. */
@NullMarked
package dev.sluice.planning.check;

import org.jspecify.annotations.NullMarked;
