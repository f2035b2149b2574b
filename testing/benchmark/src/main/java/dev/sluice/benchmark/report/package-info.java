/** Figures as text: one line for a run, and Markdown tables for them all. */
@NullMarked
package dev.sluice.benchmark.report;

import org.jspecify.annotations.NullMarked;
