/** A pipeline's Kafka topics: its lanes, its plans and the bridge's state. */
@NullMarked
package dev.sluice.lanes;

import org.jspecify.annotations.NullMarked;
