/** The clocks and probes, and the proof that a target was right when its clock stopped. */
@NullMarked
package dev.sluice.benchmark.measure;

import org.jspecify.annotations.NullMarked;
