/** Tables and columns as the database declares them. */
@NullMarked
package dev.sluice.core.schema;

import org.jspecify.annotations.NullMarked;
