/** Connections, SQL text and schemas, for both the source and the target. */
@NullMarked
package dev.sluice.database;

import org.jspecify.annotations.NullMarked;
