/** Child processes, what they use, and the folders that they leave. */
@NullMarked
package dev.sluice.benchmark.process;

import org.jspecify.annotations.NullMarked;
