/** PostgreSQL as the target. */
@NullMarked
package dev.sluice.database.postgres;

import org.jspecify.annotations.NullMarked;
