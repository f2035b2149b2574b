/** Places in the source's binlog. */
@NullMarked
package dev.sluice.core.position;

import org.jspecify.annotations.NullMarked;
