/** The {@code sluice} database on the target server: checkpoints, rejects, counts and requests. */
@NullMarked
package dev.sluice.database.store;

import org.jspecify.annotations.NullMarked;
