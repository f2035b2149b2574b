/** Turns a pipeline file and the live schemas into plans, or into problems with their remedies. */
@NullMarked
package dev.sluice.planning;

import org.jspecify.annotations.NullMarked;
