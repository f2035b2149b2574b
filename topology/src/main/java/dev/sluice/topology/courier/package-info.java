/** Takes changes from the outbox to their stores. */
@NullMarked
package dev.sluice.topology.courier;

import org.jspecify.annotations.NullMarked;
