/** The programs that are measured, each started as its user would start it. */
@NullMarked
package dev.sluice.benchmark.contender;

import org.jspecify.annotations.NullMarked;
