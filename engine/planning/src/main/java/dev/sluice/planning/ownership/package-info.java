/** Keeps two pipelines from writing one target. */
@NullMarked
package dev.sluice.planning.ownership;

import org.jspecify.annotations.NullMarked;
