/** The command line of the benchmark, and the order in which it measures. */
@NullMarked
package dev.sluice.benchmark;

import org.jspecify.annotations.NullMarked;
