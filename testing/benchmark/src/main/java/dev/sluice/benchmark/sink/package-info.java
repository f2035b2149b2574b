/** The servers that sinks write to, and the plain way to fill each. */
@NullMarked
package dev.sluice.benchmark.sink;

import org.jspecify.annotations.NullMarked;
