/** Runs the writers of a pipeline's views. */
@NullMarked
package dev.sluice.topology.view;

import org.jspecify.annotations.NullMarked;
