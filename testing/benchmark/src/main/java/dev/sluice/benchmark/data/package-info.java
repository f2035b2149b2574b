/** The database, its tables, and the changes that each workload makes to them. */
@NullMarked
package dev.sluice.benchmark.data;

import org.jspecify.annotations.NullMarked;
