/**
 * The bridge's life: one at a time for a pipeline, and started over from its last commit on any
 * fault.
 */
@NullMarked
package dev.sluice.bridge;

import org.jspecify.annotations.NullMarked;
