/** Tells what a logged SQL statement may have done to the watched tables, from its words alone. */
@NullMarked
package dev.sluice.binlog.statement;

import org.jspecify.annotations.NullMarked;
