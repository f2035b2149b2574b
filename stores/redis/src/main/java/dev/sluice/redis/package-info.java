/** Redis as a sink. */
@NullMarked
package dev.sluice.redis;

import org.jspecify.annotations.NullMarked;
