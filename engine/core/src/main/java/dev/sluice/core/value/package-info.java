/**
 * Column values in the forms that {@link dev.sluice.core.schema.Family} lists, and keys made of
 * them.
 */
@NullMarked
package dev.sluice.core.value;

import org.jspecify.annotations.NullMarked;
