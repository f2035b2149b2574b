/** Topics of plain JSON as sources. Their partitions are ordered already, so they need no lanes. */
@NullMarked
package dev.sluice.bridge.jsontopic;

import org.jspecify.annotations.NullMarked;
