/**
 * Dates and times as the servers have them, which includes zero and impossible dates. Reads, prints
 * and shifts them.
 */
@NullMarked
package dev.sluice.rules.time;

import org.jspecify.annotations.NullMarked;
