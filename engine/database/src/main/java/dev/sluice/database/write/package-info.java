/**
 * Applies a lane's outcomes to the target tables, in one transaction with the lane's checkpoint.
 */
@NullMarked
package dev.sluice.database.write;

import org.jspecify.annotations.NullMarked;
